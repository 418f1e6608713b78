/**
 * A plan that hands a growing list or text to each of its calls would make what is stored of it grow with the square
 * of their number. So where a list of records is stored, a long field that mostly repeats earlier ones is **packed**:
 *
 *     { tool: "notes.save", packed: { args: [[2, "args", 0, 5120], "one more line\"}"] } }
 *
 * says that the JSON of `args` is the first 5,120 characters of the JSON of `args` two records before, and then this
 * text. Only storage knows of this: a run always works on whole records.
 */
import type { JournalEntry } from "./entries.ts";
import { RepeatFinder } from "./repeats.ts";

type Quote = readonly [recordsBack: number, field: string, start: number, length: number];
type Pieces = readonly (string | Quote)[];

/** The record as it is, or with some of its fields moved into `packed`. */
export type Packed<Whole> = Whole | (Partial<Whole> & { readonly packed: Readonly<Record<string, Pieces>> });

const SHORTEST_PACKED = 1024;
/** The start of one ordinary record is shorter than this. It is new at nearly every call, and looking through it would be wasted. */
const SHORTEST_PACKED_RESOLUTION = 4096;
/** About what a quote takes as JSON. */
const QUOTE_LENGTH = 24;
/** Quotes of quotes can double a text each time, so a small file could otherwise fill the memory. */
const MOST_UNPACKED_CHARACTERS = 2 ** 30;

/** Packs the records of one list, in order. The list may follow others, since a quote counts backwards. */
export class Packer {
  private finder: RepeatFinder<{ index: number; field: string }> | undefined;
  private count = 0;

  pack<Whole extends object>(record: Whole, fields: readonly string[]): Packed<Whole> {
    const index = this.count++;
    const packed: Record<string, Pieces> = {};
    for (const field of fields) {
      const json = JSON.stringify(record[field as keyof Whole]) ?? "";
      if (json.length < (field === "resolution" ? SHORTEST_PACKED_RESOLUTION : SHORTEST_PACKED)) continue;
      this.finder ??= new RepeatFinder();
      const pieces = this.finder.piecesOf(json, { index, field });
      const length = pieces.reduce((sum, piece) => sum + (typeof piece === "string" ? piece.length : QUOTE_LENGTH), 0);
      if (length > json.length / 2) continue;
      packed[field] = pieces.map((piece) =>
        typeof piece === "string" ? piece : [index - piece.from.index, piece.from.field, piece.start, piece.length],
      );
    }
    if (Object.keys(packed).length === 0) return record;
    const plain = Object.entries(record).filter(([field]) => !Object.hasOwn(packed, field));
    return { ...(Object.fromEntries(plain) as Partial<Whole>), packed };
  }
}

export function packList<Whole extends object>(records: readonly Whole[], fields: readonly string[]): Packed<Whole>[] {
  const packer = new Packer();
  return records.map((record) => packer.pack(record, fields));
}

/** Throws if a quote points at nothing. A list with nothing packed in it comes back as it is. */
export function unpackList<Whole extends object>(records: readonly Packed<Whole>[]): Whole[] {
  const texts = new Map<string, string>();
  let characters = 0;

  function quoted(index: number, [recordsBack, field, start, length]: Quote): string {
    const place = `${index - recordsBack} ${field}`;
    const text = texts.get(place) ?? JSON.stringify(records[index - recordsBack]?.[field as keyof Whole]) ?? "";
    texts.set(place, text);
    const stretch = text.slice(start, start + length);
    if (stretch.length !== length) throw new Error("A packed field quotes text that is not there.");
    characters += length;
    if (characters > MOST_UNPACKED_CHARACTERS) throw new Error("The packed fields are too large to unpack.");
    return stretch;
  }

  return records.map((record, index) => {
    if (!("packed" in record)) return record;
    const { packed, ...plain } = record;
    const unpacked = Object.entries(packed).map(([field, pieces]) => {
      const json = pieces.map((piece) => (typeof piece === "string" ? piece : quoted(index, piece))).join("");
      texts.set(`${index} ${field}`, json);
      return [field, JSON.parse(json)];
    });
    return { ...plain, ...Object.fromEntries(unpacked) };
  });
}

/** The fields of a call that can grow from one call to the next. */
export const CALL_FIELDS = ["args", "sent", "audience", "resolution", "variables"];

export class JournalPacker {
  private readonly packer = new Packer();
  private writing = false;

  /** What a write answers may echo its arguments. What a read answers is new as a rule, and can be a whole mailbox. */
  pack(entry: JournalEntry): Packed<JournalEntry> {
    if (entry.type === "verdict" && entry.step !== undefined) this.writing = entry.effect === "write";
    if (entry.type === "result") return this.packer.pack(entry, this.writing ? ["answer"] : []);
    if (entry.type !== "approval") return this.packer.pack(entry, CALL_FIELDS);
    return this.packer.pack({ ...entry, calls: packList(entry.calls, CALL_FIELDS) as typeof entry.calls }, []);
  }
}

export function packJournal(entries: readonly JournalEntry[]): Packed<JournalEntry>[] {
  const packer = new JournalPacker();
  return entries.map((entry) => packer.pack(entry));
}

export const unpackJournal = (entries: readonly Packed<JournalEntry>[]): JournalEntry[] =>
  unpackList(entries).map((entry) =>
    entry.type === "approval" ? { ...entry, calls: unpackList(entry.calls) } : entry,
  );
