/**
 * The stored form of label traces. With their members' names they would be most of a journal, and most of the steps that
 * are kept for good, so each set of sources is stored as a list. Sets that were stored by name are read as they are.
 */
import type { JournalEntry, LabelTrace, SourcesTrace, SourceTrace } from "../../runs/journal.ts";

type Flags = Pick<SourcesTrace, "trusted" | "public" | "raw" | "steered">;
type PackedSource = [
  flags: number,
  id: string,
  kind: SourceTrace["kind"],
  step?: number | null,
  line?: number | null,
  senderDomain?: string | null,
  tool?: string | null,
  record?: SourceTrace["record"] | null,
  fields?: SourceTrace["fields"] | null,
];
type PackedSet = [flags: number, ...sources: PackedSource[]];

/** A journal entry, or its step of the trace. */
type Traced = { readonly type: JournalEntry["type"] };

const [TRUSTED, PUBLIC, RAW, STEERED, MORE] = [1, 2, 4, 8, 16];

const bitsOf = (flags: Flags): number =>
  (flags.trusted ? TRUSTED : 0) | (flags.public ? PUBLIC : 0) | (flags.raw ? RAW : 0) | (flags.steered ? STEERED : 0);

const flagsOf = (bits: number): Flags => ({
  trusted: (bits & TRUSTED) !== 0,
  public: (bits & PUBLIC) !== 0,
  raw: (bits & RAW) !== 0,
  steered: (bits & STEERED) !== 0,
});

export function packSet(set: SourcesTrace): PackedSet {
  const packed: PackedSet = [bitsOf(set) | (set.more ? MORE : 0)];
  for (const source of set.sources) {
    const { id, kind, step, line, senderDomain, tool, record, fields } = source;
    packed.push([bitsOf(source), id, kind, step, line, senderDomain, tool, record, fields]);
  }
  return packed;
}

function unpackSource([bits, id, kind, step, line, senderDomain, tool, record, fields]: PackedSource): SourceTrace {
  // A member that is added to the type must be added to the list too.
  const members: Record<keyof SourceTrace, unknown> = {
    id,
    kind,
    tool,
    record,
    fields,
    step,
    line,
    ...flagsOf(bits),
    senderDomain,
  };
  return Object.fromEntries(Object.entries(members).filter(([, value]) => value !== null)) as unknown as SourceTrace;
}

function unpackSet(stored: PackedSet | SourcesTrace): SourcesTrace {
  if (!Array.isArray(stored)) return stored;
  const [bits, ...sources] = stored;
  return { ...flagsOf(bits), sources: sources.map(unpackSource), more: (bits & MORE) !== 0 };
}

/** A copy in which each set of sources has been through `change`. */
export function withSets<Item extends Traced>(item: Item, change: (set: SourcesTrace) => unknown): Item {
  const entry = item as Traced as JournalEntry;
  const label = ({ content, choice }: LabelTrace): object => ({ content: change(content), choice: change(choice) });
  if (entry.type === "extraction") return { ...item, trace: label(entry.trace) };
  if (entry.type !== "verdict") return item;
  const args = Object.fromEntries(Object.entries(entry.trace.args).map(([field, each]) => [field, label(each)]));
  return { ...item, trace: { args, context: change(entry.trace.context) } };
}

/** For `JSON.stringify` and nothing else. */
export const packed = (item: Traced): object => withSets(item, packSet);

export const unpacked = <Item extends Traced>(stored: Item): Item => withSets(stored, unpackSet);
