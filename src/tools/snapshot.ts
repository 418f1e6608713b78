/** A plan reads a result and its labels only as it needs them, and by then the tool may have changed what it gave. */
import type { Json } from "../../interpreter/json.ts";
import type { Author, Facts, Labelling, StoredLabel, StoredSources } from "../../interpreter/labels/facts.ts";
import { asJson } from "../util/as-json.ts";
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

function labellingOf(given: Labelling): Whole<Labelling> {
  const { record, author, members, conversation, shape, presence, parts, fields, items, onlyObjects } = given;
  const nested = (inner: Labelling): Labelling => inner && labellingOf(inner);
  return Object.assign(factsOf(given), {
    record: record && { kind: record.kind, id: record.id },
    author: authorOf(author),
    members,
    conversation,
    shape: shape && factsOf(shape),
    presence: presence && factsOf(presence),
    parts: parts?.map((part) => Object.assign(factsOf(part), { fields: part.fields })),
    fields: fields && Object.fromEntries(entriesOf(fields).map(([name, inner]) => [name, nested(inner)])),
    items: items?.map(nested),
    onlyObjects,
  });
}

export const snapshotOf = (value: unknown, labels: Labelling): Labelled<Json> =>
  new Labelled(asJson(value), asJson(labellingOf(labels)) as Labelling);
