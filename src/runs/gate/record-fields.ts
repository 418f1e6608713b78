/**
 * The fields of a record that a call refers to, for rules and for the person who approves. They go into the journal with
 * each such call, so that a replay judges the same. A record can be a 20 MB mail, so only the start of each field is kept,
 * and `cut` names those that are not whole.
 */
import type { Reference, Resolution, ToolSignature } from "../../tools/tool.ts";

const MOST_FIELDS = 50;
/** About so many characters of JSON. */
const LONGEST_FIELD = 10_000;
/** A job can label thousands of records, and sends none of them. */
const LONGEST_TEXT_NOT_SENT = 300;
/** What a value costs besides its text, so that empty and circular ones end too. */
const OVERHEAD = 10;

function startOf(whole: unknown, longestText: number): { value: unknown; isCut: boolean } {
  let [room, isCut] = [LONGEST_FIELD, false];

  function take(value: unknown): unknown {
    room -= OVERHEAD;
    if (typeof value === "string") {
      const text = value.slice(0, Math.max(0, Math.min(longestText, room + OVERHEAD)));
      isCut ||= text.length < value.length;
      room -= text.length;
      return text;
    }
    if (typeof value === "bigint") return String(value);
    if (typeof value !== "object" || value === null || value instanceof Date) return value;
    const kept: [string, unknown][] = [];
    for (const [key, inner] of Object.entries(value)) {
      if (key.length >= room) {
        isCut = true;
        break;
      }
      room -= key.length;
      kept.push([key, take(inner)]);
    }
    return Array.isArray(value) ? kept.map(([, inner]) => inner) : Object.fromEntries(kept);
  }

  return { value: take(whole), isCut };
}

function bounded(reference: Reference, longestText: number): Reference {
  if (!reference.fields) return reference;
  const cut = new Set(reference.cut);
  const kept = Object.entries(reference.fields).flatMap(([name, whole], index) => {
    const { value, isCut } = index < MOST_FIELDS ? startOf(whole, longestText) : { value: undefined, isCut: true };
    if (isCut) cut.add(name);
    return value === undefined ? [] : [[name, value]];
  });
  // A copy, since a slice of a text keeps all of that text in memory.
  const fields = JSON.parse(JSON.stringify(Object.fromEntries(kept)));
  return { ...reference, fields, cut: cut.size > 0 ? [...cut] : undefined };
}

export function withBoundedFields(resolution: Resolution, { audience }: ToolSignature): Resolution {
  const longestText = audience === "nobody" ? LONGEST_TEXT_NOT_SENT : LONGEST_FIELD;
  const refers = resolution.refers?.map((reference) => bounded(reference, longestText));
  return refers ? { ...resolution, refers } : resolution;
}
