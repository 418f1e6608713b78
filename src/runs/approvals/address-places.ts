/**
 * Where an extracted recipient stands in the text that it was extracted from: "please send it to ▸eve@evil.example◂ today".
 * The runtime searches the records themselves, so the extractor has no say in what is shown.
 */
import { type Source, sourcesIn } from "../../../interpreter/index.ts";
import type { Recipient } from "../../../policies/index.ts";
import type { RecordTexts } from "../gate/record-texts.ts";
import type { AddressPlace } from "../journal/entries.ts";

const MOST_RECIPIENTS = 20;
const MOST_SOURCES = 50;
/** For each address, in all. */
const MOST_SEARCHED = 1_000_000;
const AROUND = 120;

/** The address by itself, and not as a part of a longer one. Of a web origin, its host. */
function patternOf({ address, isOrigin }: Recipient): RegExp {
  const text = (isOrigin ? address.replace(/^\w+:\/\//, "") : address).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`(?<![\\w+@-]|\\w\\.)${text}(?![\\w@-]|\\.\\w)`, "i");
}

function placeIn(text: string, { index, 0: match }: RegExpExecArray): AddressPlace["excerpt"] {
  const [start, end] = [Math.max(0, index - AROUND), index + match.length + AROUND];
  return {
    before: `${start > 0 ? "…" : ""}${text.slice(start, index)}`.toWellFormed(),
    match,
    after: `${text.slice(index + match.length, end)}${end < text.length ? "…" : ""}`.toWellFormed(),
  };
}

const isOutsidersRecord = ({ origin, trusted }: Source): boolean => origin.kind === "record" && !trusted;

/** Nothing if it was not found, but not all could be searched. */
function placeOf(recipient: Recipient, records: RecordTexts): AddressPlace | undefined {
  const { address, content } = recipient;
  const all = sourcesIn(content, { limit: MOST_SOURCES });
  const sources = all.filter(isOutsidersRecord);
  const pattern = patternOf(recipient);
  let room = MOST_SEARCHED;
  let isComplete = all.length < MOST_SOURCES && all.every(({ origin }) => origin.kind !== "stored");
  for (const source of sources) {
    const fields = records.fieldsOf(source);
    isComplete &&= fields.length > 0;
    for (const { field, text } of fields) {
      const found = room > 0 && pattern.exec(text.slice(0, room));
      room -= text.length;
      if (!found) continue;
      const { record, author } = source;
      const where = { kind: record?.kind, id: record?.id, author: author?.address, verified: author?.authenticated };
      return { address, ...where, field, excerpt: placeIn(text, found) };
    }
  }
  return isComplete && sources.length > 0 && room >= 0 ? { address } : undefined;
}

export function addressPlacesOf(recipients: readonly Recipient[], records: RecordTexts): AddressPlace[] | undefined {
  const extracted = recipients.filter(({ content }) => content.extracted).slice(0, MOST_RECIPIENTS);
  const places = extracted.flatMap((recipient) => placeOf(recipient, records) ?? []);
  return places.length > 0 ? places : undefined;
}
