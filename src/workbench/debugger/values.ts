/** Reads live values, at a step that is being replayed: unlike a snapshot, they are whole. */
import { bothSets, contentsOf, Heap, type Label, type Value } from "../../../interpreter/index.ts";
import { UsageError } from "../../util/usage-error.ts";
import { joinLabels, keyText, shapeLabel } from "../timeline/views.ts";

const NAME = /^[\p{ID_Start}$_][\p{ID_Continue}$]*/u;
const KEY = /\.([\p{ID_Continue}$]+)|\[(\d+)\]|\["([^"]*)"\]|\['([^']*)'\]/guy;
const ALL = Number.POSITIVE_INFINITY;

export interface Path {
  readonly name: string;
  readonly keys: readonly string[];
}

export function parsePath(words: string): Path {
  const [name = ""] = NAME.exec(words) ?? [];
  const matches = [...words.slice(name.length).matchAll(KEY)];
  if (name === "" || name + matches.map(([whole]) => whole).join("") !== words)
    throw new UsageError("Name a variable, or a part of one, such as mails[0].subject.");
  return { name, keys: matches.map((match) => match.slice(1).find((key) => key !== undefined) as string) };
}

function partOf(container: Value, key: string): Value {
  const heap = container.raw instanceof Heap ? container.raw : undefined;
  const contents = heap && contentsOf(heap, ALL);
  const part = contents?.values[contents.keys.findIndex((each) => keyText(each) === key)];
  if (!heap || !part) throw new UsageError(`There is no part ${JSON.stringify(key)} in it.`);
  return part.chosenBy(bothSets(container)).chosenBy(bothSets(heap.shape));
}

export const valueAt = (variable: Value, { keys }: Path): Value => keys.reduce(partOf, variable);

/** The join of everything inside a value. */
export function wholeLabel(value: Value): Label {
  const seen = new Set<Heap>();
  const waiting = [value];
  let label: Label = value;
  for (const next of waiting) {
    label = joinLabels(label, next);
    if (!(next.raw instanceof Heap) || seen.has(next.raw)) continue;
    seen.add(next.raw);
    const contents = contentsOf(next.raw, ALL);
    label = joinLabels(label, shapeLabel(next.raw.shape, contents));
    for (const key of contents?.keys ?? []) if (typeof key === "object") waiting.push(key);
    for (const part of contents?.values ?? []) waiting.push(part);
  }
  return label;
}
