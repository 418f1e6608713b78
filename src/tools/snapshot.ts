/** A plan reads a result and its labels only as it needs them, and by then the tool may have changed what it gave. */
import type { Json } from "../../interpreter/json.ts";
import type { Facts, Labelling } from "../../interpreter/labels/facts.ts";
import { asJson } from "../as-json.ts";
import { Labelled } from "./tool.ts";

/** Every member is read by name. JSON would leave out one that is inherited, and a lost `raw` would lift a rule. */
type Whole<T> = { readonly [Member in keyof Required<T>]: T[Member] };

const factsOf = ({ trusted, readers, raw, envelope, stored, decidedBy }: Facts): Whole<Facts> => ({
  trusted,
  readers,
  raw,
  envelope,
  stored,
  decidedBy,
});

function labellingOf(given: Labelling): Whole<Labelling> {
  const { record, author, shape, parts, fields, items, onlyObjects } = given;
  const nested = (inner: Labelling): Labelling => inner && labellingOf(inner);
  return Object.assign(factsOf(given), {
    record: record && { kind: record.kind, id: record.id },
    author: author && { address: author.address, authenticated: author.authenticated },
    shape: shape && factsOf(shape),
    parts: parts?.map((part) => Object.assign(factsOf(part), { fields: part.fields })),
    fields: fields && Object.fromEntries(Object.entries(fields).map(([name, inner]) => [name, nested(inner)])),
    items: items?.map(nested),
    onlyObjects,
  });
}

export const snapshotOf = (value: unknown, labels: Labelling): Labelled<Json> =>
  new Labelled(asJson(value), asJson(labellingOf(labels)) as Labelling);
