/**
 * The rows of `printList`. The user picks from them by number, so a row must say truly which record it stands for. It
 * is therefore written from the record's label and its own fields, and neither the plan nor the extractor words it.
 */
import { type ListItem, type Source, type Sources, sourcesIn } from "../../../interpreter/index.ts";
import { makingLinksInert, NOTHING_VOUCHED } from "../../../policies/links.ts";
import type { Work } from "../../../policies/work.ts";
import type { Tool } from "../../tools/tool.ts";
import type { ListRow } from "../run.ts";
import type { KeptRow } from "./kept.ts";

const LONGEST = { title: 200, note: 500, other: 320 };
const USUAL_TITLE = ["title", "subject", "name"];

/** Labels are walked only this far. A record's own field is a single source. */
const EFFORT = 50;

const originalsIn = (content: Sources): Source[] =>
  sourcesIn(content, { throughVariables: false, effort: EFFORT }).filter(({ origin }) => origin.kind !== "steered");

/** The record that this is a piece of. A tool's arguments are joined to its result afterwards, so it is the earliest. */
export const recordBehind = (content: Sources | undefined): Source | undefined =>
  content && originalsIn(content).findLast(({ origin }) => origin.kind === "record");

/** On one line, with nothing hidden or reversed in it, and no live link. */
function* shownText(text: string, longest: number): Work<string> {
  const line = text
    .slice(0, longest * 4)
    .replace(/[\p{Cc}\p{Bidi_Control}\s]+/gu, " ")
    .trim();
  const short = line.length > longest ? `${line.slice(0, longest - 1)}…` : line;
  return yield* makingLinksInert(short.toWellFormed(), NOTHING_VOUCHED);
}

/** It is the end of an address that was verified, so that is never cut off, nor pushed out of sight by blanks. */
function shownAddress(address: string): string {
  const short = address.length > LONGEST.other ? `…${address.slice(1 - LONGEST.other)}` : address;
  return short.replace(/[\p{C}\s\p{Default_Ignorable_Code_Point}\u2800]/gu, "\ufffd");
}

export interface Row {
  readonly shown: ListRow;
  readonly kept: KeptRow;
}

/** Nothing if the item is not a record, or a copy of one. */
export function* rowOf(item: ListItem, number: number, tools: readonly Tool[]): Work<Row | undefined> {
  const source = recordBehind(item.shape) ?? recordBehind(item.field("id")?.content);
  if (!source) return undefined;
  const { record, origin } = source;
  const fetcher = tools.findLast(({ name, signature: { fetches } }) =>
    record ? fetches?.kind === record.kind : fetches && name === origin.tool,
  );
  const { kind = record?.kind, by = "id", title = USUAL_TITLE, date = "date" } = fetcher?.signature.fetches ?? {};
  const isOwn = (each: Source): boolean => each.sharesRecordWith(source);
  // L7. Unless its tool is a lookup, the arguments are in every piece of a record, its shape included.
  const asked = new Set(item.shape && originalsIn(item.shape));
  function ownField(name: string): string | number | undefined {
    const field = item.field(name);
    const originals = field ? originalsIn(field.content) : [];
    return originals.some(isOwn) && originals.every((each) => isOwn(each) || asked.has(each))
      ? field?.value
      : undefined;
  }

  const key = ownField(by) ?? record?.id;
  const { author, id, members } = record ?? {};
  const words = title.flatMap((name) => ownField(name) ?? []).join(", ");
  const when = ownField(date);
  const shown: ListRow = {
    number,
    kind,
    id,
    title: (yield* shownText(words, LONGEST.title)) || "(no title)",
    author: author && shownAddress(author.address),
    verified: author?.authenticated ?? false,
    date: when === undefined ? undefined : yield* shownText(String(when), LONGEST.other),
    note: item.note === undefined ? undefined : yield* shownText(item.note, LONGEST.note),
  };
  const fetch = fetcher && key !== undefined ? { tool: fetcher.name, field: by, key } : undefined;
  return { shown, kept: { fetch, id, author, members } };
}

/** For a caller that shows only text. What the runtime vouches for comes before anything that an outsider wrote. */
export function textOfRow({ number, title, author, verified, date, note }: ListRow): string {
  const from = author && `${author} (${verified ? "verified" : "NOT verified"})`;
  const row = `${number}. ${[from, date, title].filter(Boolean).join(" · ")}`;
  return note ? `${row}\n   Note: ${note}` : row;
}
