/**
 * L16. The words in a sender's own address.
 *
 * An authenticated sender cannot write from somebody else's address, so `contact.email === mail.from` is a fixed question.
 * But they choose what stands before the `@`, and `mail.from < password` or `mail.from.split("@")[0] === pin` asks whatever
 * they like. So an address may be matched whole, or by its domain, and any other test against closed data answers them.
 * All else that is computed from it, even a yes or a no, is their text, so the rules for numbers, picks and counts see what is made of it.
 */
import { answerForReaders, asText, meetsClosedData, meetsOtherRecord } from "./mixing.ts";
import type { Operand } from "./questions.ts";
import { PLAN, type Sources, withFlag, withoutFlag } from "./sources.ts";
import { FROM_ADDRESS, sameRecord, TEXT, UNTRUSTED } from "./summary.ts";
import { sourcesIn } from "./walk.ts";

/** A quick test, which most operands fail: whether this is untrusted, and yet no text of an outsider's. */
export const isEnvelope = ({ flags }: Sources): boolean => (flags & (UNTRUSTED | TEXT)) === UNTRUSTED;

const holdsAddress = ({ raw, content }: Operand): boolean =>
  isEnvelope(content) && ((content.flags & FROM_ADDRESS) !== 0 || (typeof raw === "string" && raw.includes("@")));

/** The content of what is computed from this operand. A piece of an address no longer looks like one. */
export const computedFrom = (operand: Operand): Sources =>
  holdsAddress(operand) ? withFlag(operand.content, FROM_ADDRESS) : operand.content;

const ENDS_IN_DOMAIN = /^[^\s@]*@?[^\s@]+\.[a-z][a-z\d-]+$/i;
const LONGEST_ADDRESS = 254;

function isAddressOrDomain(raw: unknown, content: Sources): boolean {
  if (typeof raw !== "string" || raw.length > LONGEST_ADDRESS || !ENDS_IN_DOMAIN.test(raw)) return false;
  const address = content.author?.address;
  return address === undefined || !address.slice(0, address.lastIndexOf("@")).includes(raw.toLowerCase());
}

/** The content of a result. What was made from an address, and is no address or domain, says what its owner likes. */
export function contentOfPiece(raw: unknown, content: Sources): Sources {
  if ((content.flags & FROM_ADDRESS) === 0 || !isEnvelope(content)) return content;
  // What was made from closed data too is an envelope beside a secret, which has rules of its own.
  return isAddressOrDomain(raw, content) || meetsClosedData(content, content) ? content : asText(content);
}

/** The content of the answer to `address.endsWith(sought)` and the like. A match of an address or a domain is no piece. */
export const contentOfMatch = (sought: unknown, content: Sources): Sources =>
  content.flags & FROM_ADDRESS && isAddressOrDomain(sought, content) ? withoutFlag(content, FROM_ADDRESS) : content;

/** The content of `a < b`. Where an address sorts is up to its owner. */
export const contentOfOrder = (a: Operand, b: Operand, content: Sources): Sources =>
  holdsAddress(a) || holdsAddress(b) ? contentOfPiece(true, withFlag(content, FROM_ADDRESS)) : content;

/**
 * What a list rests on when it keeps or drops a record by this test. If that is of the record's own address alone, as in
 * `mails.filter((m) => !m.from.includes("noreply"))`, its owner decides only whether they are there, as an envelope can.
 * That holds for one filter. The caller must not excuse a second.
 */
export function siftingBy(test: Sources, record: Sources): Sources {
  if ((test.flags & (FROM_ADDRESS | TEXT)) !== (FROM_ADDRESS | TEXT) || test.unanswered) return test;
  if (!sameRecord(test.summary.textRecord, record.summary.privateRecord)) return test;
  const holdsOtherText = sourcesIn(test, { where: (set) => set.outsiderText, limit: 1 }).length > 0;
  return holdsOtherText ? test : withoutFlag(test, FROM_ADDRESS | TEXT);
}

/** The answer that an operation gives to the owner of an address. `met` is the content of all its operands. */
export function answerToAddress(operand: Operand, met: Sources, matchesWhole: boolean): Sources {
  if (!meetsOtherRecord(operand.content, met) || !holdsAddress(operand)) return PLAN;
  if (matchesWhole && isAddressOrDomain(operand.raw, operand.content)) return PLAN;
  const owner = operand.content.author?.address;
  return owner !== undefined && met.readableBy(owner) ? PLAN : answerForReaders(met);
}
