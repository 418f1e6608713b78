/** A plan reads a result and its labels only as it needs them, and by then the tool may have changed what it gave. */
import type { Json, JsonObject } from "../../interpreter/json.ts";
import type { Author, Facts, Labelling, StoredLabel, StoredSources } from "../../interpreter/labels/facts.ts";
import { asJson } from "../util/as-json.ts";
import { isObject } from "../util/is-object.ts";
import { Labelled } from "./tool.ts";

/** Every member is read by name. JSON would leave out one that is inherited, and a lost `raw` would lift a rule. */
type Whole<T> = { readonly [Member in keyof Required<T>]: T[Member] };

const authorOf = (author: Author | undefined): Author | undefined =>
  author && { address: author.address, authenticated: author.authenticated };

function sourcesOf({
  flags,
  readers,
  askers,
  steeredReaders,
  restrictedTo,
  author,
  tools,
  records,
}: StoredSources): Whole<StoredSources> {
  if (!Number.isInteger(flags)) throw new TypeError("A stored label must be as `labelOf` gave it.");
  return { flags, readers, askers, steeredReaders, restrictedTo, author: authorOf(author), tools, records };
}

const storedOf = ({ content, choice }: StoredLabel): StoredLabel => ({
  content: sourcesOf(content),
  choice: sourcesOf(choice),
});

const factsOf = ({
  trusted,
  readers,
  restricted,
  raw,
  envelope,
  addressless,
  stored,
  decidedBy,
}: Facts): Whole<Facts> => ({
  trusted,
  readers,
  restricted,
  raw,
  envelope,
  addressless,
  stored: stored && storedOf(stored),
  decidedBy: decidedBy?.map(storedOf),
});

function entriesOf(fields: NonNullable<Labelling["fields"]>): [string, Labelling][] {
  if ([Object.prototype, null].includes(Object.getPrototypeOf(fields))) return Object.entries(fields);
  throw new TypeError("The `fields` of a tool's labels must be a plain object.");
}

/** The hard limit on knowing whether there is such a thing at all, which a null or a failure in its place tells too. */
export function limitOfPresence({ presence, shape, readers, restricted }: Labelling): Facts | undefined {
  if (presence?.restricted) return { readers: presence.readers, restricted: true };
  if (shape?.restricted) return { readers: shape.readers ?? readers, restricted: true };
  return restricted ? { readers, restricted } : undefined;
}

/** Only a container has a shape and a presence, so anything else in its place takes their limit. */
function limitsOn(value: Json | undefined, given: Labelling): Facts | undefined {
  const limit = given.restricted ? undefined : limitOfPresence(given);
  if (!limit || (typeof value === "object" && value !== null)) return undefined;
  return value === null ? limit : { restricted: true, readers: [] };
}

/** An object's keys are not restricted with one of its parts, so they must not depend on it. */
function requireRestrictedKeys(value: Json | undefined, { parts, fields = {}, shape, restricted }: Labelling): void {
  if (!parts || restricted || shape?.restricted || !isObject(value)) return;
  const keys = [
    ...parts.flatMap((part) => (part.restricted ? part.fields : [])),
    ...Object.keys(fields).filter((key) => fields[key] && limitOfPresence(fields[key])),
  ];
  if (!keys.every((key) => Object.hasOwn(value, key)))
    throw new TypeError("An object's keys would tell whether a restricted field is there. Give a null in its place.");
}

function labellingOf(given: Labelling, value: Json | undefined): Whole<Labelling> {
  const { record, author, members, conversation, shape, presence, parts, fields, items, onlyObjects } = given;
  requireRestrictedKeys(value, given);
  const nested = (inner: Labelling, key: string | number): Labelling =>
    inner && labellingOf(inner, (value as JsonObject | undefined)?.[key]);
  return Object.assign(factsOf(given), limitsOn(value, given), {
    record: record && { kind: record.kind, id: record.id },
    author: authorOf(author),
    members,
    conversation,
    shape: shape && factsOf(shape),
    presence: presence && factsOf(presence),
    parts: parts?.map((part) => Object.assign(factsOf(part), { fields: part.fields })),
    fields: fields && Object.fromEntries(entriesOf(fields).map(([name, inner]) => [name, nested(inner, name)])),
    items: items?.map(nested),
    onlyObjects,
  });
}

export function snapshotOf(value: unknown, labels: Labelling): Labelled<Json> {
  const json = asJson(value);
  return new Labelled(json, asJson(labellingOf(labels, json)) as Labelling);
}
