/**
 * What happens when sets go into one value. `joinContent` sees whether an outsider's text now meets data that they may not
 * read, and marks the result as mixed. `read` turns mixed into steered. Take a stranger's mail and a private bid:
 *
 *     mail.body + bid                 joinContent(mail, bid)          mixed: it could ask "is the bid over ten?"
 *     (mail.body + bid).includes(x)   read(joinContent(mail, bid))    steered: this could be the answer
 */
import type { Readers } from "./facts.ts";
import type { Provenance } from "./provenance.ts";
import { covers, intersect, isPublic, withReader } from "./readers.ts";
import { absorbs, readySummary, summaryOfJoin } from "./set.ts";
import { join, PLAN, recall, remember, type Sources, sourceFrom, unionOf, variantOf } from "./sources.ts";
import {
  ANSWERED,
  allSteered,
  amended,
  CLOSED_PART,
  LOOSELY_MIXED,
  LOOSELY_STEERED,
  MIXED,
  POSED,
  STEERED,
  sameRecord,
  summaryAsText,
  TEXT,
  UNANSWERED,
  UNVERIFIED,
} from "./summary.ts";

/** L11. Whether `text` holds an outsider's text, and `data` something that they may not read. */
export function asksAbout(text: Sources, data: Sources): boolean {
  if (!text.outsiderText) return false;
  const asking = text.summary;
  const asked = data.summary;
  if (!sameRecord(asking.textRecord, asked.privateRecord)) return !covers(asked.readers, asking.askers);
  // Even an unknown writer knows their own record, but not a part of it that has fewer readers than their text.
  const isWholeRecord = asking === asked && asked.textRecord === asked;
  return !isWholeRecord && !covers(asked.readers, asking.textReaders);
}

/** L14. Whether `text` holds an outsider's text, and `data` anything private from outside its record or conversation. */
export function asksLoosely(text: Sources, data: Sources): boolean {
  if (!text.outsiderText) return false;
  const { textRecord, conversation } = text.summary;
  const other = data.summary;
  if (other.privateRecord === undefined) return false;
  return !sameRecord(textRecord, other.privateRecord) && !sameRecord(conversation, other.conversation);
}

/** Whether `data` holds anything private from outside the one record that all that is untrusted in `set` is from, or a closed part of it. */
export function meetsOtherRecord(set: Sources, data: Sources): boolean {
  if (set.trusted) return false;
  if (data.flags & CLOSED_PART && !set.outsiderText) return true;
  const { privateRecord } = data.summary;
  return privateRecord !== undefined && !sameRecord(set.summary.untrustedRecord, privateRecord);
}

/** L26. Whether the writer of what is untrusted in `set` could learn from `data`: another record, or a closed part of their own. */
export const meetsClosedData = (set: Sources, data: Sources): boolean =>
  meetsOtherRecord(set, data) || (!set.trusted && asksAbout(set, data));

/** The flag that two contents gain by meeting, if any. */
function mixing(a: Sources, b: Sources): number {
  const flags = a.flags | b.flags;
  if ((flags & (TEXT | MIXED)) !== TEXT) return 0;
  if (asksAbout(a, b) || asksAbout(b, a)) return MIXED;
  return !(flags & LOOSELY_MIXED) && (asksLoosely(a, b) || asksLoosely(b, a)) ? LOOSELY_MIXED : 0;
}

/** L16. Whether `address` may be forged, and so asks about `data`. */
const asksByAddress = (address: Sources, data: Sources): boolean =>
  address.unverified && meetsOtherRecord(address, data);

/** Who may learn the answer: the readers of `data`, and that address, which the forger does not read. */
function mayLearnFrom(address: Sources, data: Sources): Readers {
  if (!asksByAddress(address, data)) return "public";
  const readers = data.readers as readonly string[];
  const owner = address.author?.address;
  return owner === undefined ? readers : withReader(readers, owner);
}

/** The same content, posing a question whose answer only these readers may learn. */
export function posing(content: Sources, readers: Readers): Sources {
  if (isPublic(readers) || (content.flags & POSED && covers(readers, content.mayLearnAnswer))) return content;
  const summary = amended(content.summary, { steeredReaders: intersect(content.mayLearnAnswer, readers) });
  return variantOf(content, content.flags | POSED, summary);
}

/**
 * Joins sets that go into one value. A set meets itself as it would meet an equal one, since which of the two a plan has
 * in hand is an accident of what was remembered.
 */
export function joinContent(a: Sources, b: Sources): Sources {
  if (b === PLAN) return a;
  return a === PLAN ? b : meeting(a, b);
}

function meeting(a: Sources, b: Sources): Sources {
  const joined = joinMixing(a, b);
  // Where text beside the address asks too, the answer will be steered outright.
  if ((joined.flags & (UNVERIFIED | MIXED | STEERED)) !== UNVERIFIED) return joined;
  if (!asksByAddress(a, b) && !asksByAddress(b, a)) return joined;
  const soFar = joined.mayLearnAnswer;
  return posing(joined, soFar.length === 0 ? soFar : intersect(mayLearnFrom(a, b), mayLearnFrom(b, a)));
}

function joinMixing(a: Sources, b: Sources): Sources {
  const flags = a.flags | b.flags;
  const gained = mixing(a, b);
  if (flags & STEERED && !absorbs(a, b) && !absorbs(b, a)) {
    // L12: one steered part makes all of the content steered.
    const summary = summaryOfJoin(a, b);
    if (!covers(summary.readers, summary.steeredReaders)) return unionOf(a, b, gained, allSteered(summary));
  }
  if (!gained) return join(a, b);
  return recall(b, a, flags | gained) ?? remember(b, unionOf(a, b, gained, readySummary(a, b)));
}

const STEERING: Provenance = { origin: { kind: "steered" } };

export const isAnswer = (set: Sources): boolean => set.provenance === STEERING;

/** Stands for any number of answers whose questions are in `set`, which has their flags already. */
export const answersIn = (set: Sources): Sources => sourceFrom(set, STEERING, set.flags, set.summary);

/** The flags of the answer to an outsider's question. */
export const asSteered = (flags: number): number => (flags | STEERED) & ~UNANSWERED;

/** The answer to the question that an outsider asks with this set. */
export function steer(set: Sources): Sources {
  const flags = asSteered(set.flags);
  return recall(set, set, flags) ?? remember(set, sourceFrom(set, STEERING, flags, allSteered(set.summary)));
}

/** The answer to the lesser questions in a set, which steer it only in part. */
function answer(set: Sources, gained: number): Sources {
  const flags = (set.flags | gained | (set.flags & POSED ? ANSWERED : 0)) & ~UNANSWERED;
  return recall(set, set, flags) ?? remember(set, sourceFrom(set, STEERING, flags, set.summary));
}

/** L25. An answer that only these readers may learn. No text in the set is read, so none of it steers. */
export const answerForReaders = (set: Sources, readers = set.readers): Sources =>
  read(posing(variantOf(set, set.flags & ~UNANSWERED, set.summary), readers));

export const steerLoosely = (set: Sources): Sources => (set.mixed ? steer(set) : answer(set, LOOSELY_STEERED));

/** L12. Content as any operation but joining text sees it: if it is mixed, the outsider's question gets its answer here. */
export function read(content: Sources): Sources {
  if ((content.flags & UNANSWERED) === 0) return content;
  return content.flags & MIXED ? steer(content) : answer(content, content.flags & LOOSELY_MIXED ? LOOSELY_STEERED : 0);
}

/** L16. An envelope as its writer's text. */
export const asText = (content: Sources): Sources =>
  variantOf(content, content.flags | TEXT, summaryAsText(content.summary));

/** L15. Content that asks as the outsider's text in `choice` would. Its trust and its readers stay as they are. */
export function askingAs(content: Sources, choice: Sources): Sources {
  const { askers, textRecord, textReaders } = choice.summary;
  const { summary } = content;
  const asksAlike =
    summary.askers === askers && summary.textRecord === textRecord && summary.textReaders === textReaders;
  if (content.outsiderText && asksAlike) return content;
  return variantOf(content, content.flags | TEXT, amended(summary, { askers, textRecord, textReaders }));
}
