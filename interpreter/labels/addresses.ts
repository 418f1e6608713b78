/**
 * L16. The words in a sender's own address.
 *
 * An authenticated sender cannot write from somebody else's address, so `contact.email === mail.from` is a fixed question.
 * But they choose what stands before the `@`, and `mail.from < password` or `mail.from.split("@")[0] === pin` asks whatever
 * they like. So an address may be matched whole, or by its domain, and any other test against closed data answers them.
 * Any other piece that is cut from it is their text, so the rules for numbers, picks and counts see what is made of it.
 */
import { answerForReaders, asText, meetsClosedData, meetsOtherRecord } from "./mixing.ts";
import type { Operand } from "./questions.ts";
import { PLAN, type Sources, withFlag } from "./sources.ts";
import { FROM_ADDRESS, TEXT, UNTRUSTED } from "./summary.ts";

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

/** The content of a result. Text that was made from an address, and is no address or domain, says what its owner likes. */
export function contentOfPiece(raw: unknown, content: Sources): Sources {
  if ((content.flags & FROM_ADDRESS) === 0 || !isEnvelope(content) || typeof raw !== "string") return content;
  // What was made from closed data too is an envelope beside a secret, which has rules of its own.
  return isAddressOrDomain(raw, content) || meetsClosedData(content, content) ? content : asText(content);
}

/** An operand's content where it meets a count. A number that was read out of an address is then its owner's text too. */
export const contentAgainstCount = ({ raw, content }: Operand): Sources =>
  typeof raw === "number" ? contentOfPiece("", content) : content;

/** The answer that an operation gives to the owner of an address. `met` is the content of all its operands. */
export function answerToAddress(operand: Operand, met: Sources, matchesWhole: boolean): Sources {
  if (!meetsOtherRecord(operand.content, met) || !holdsAddress(operand)) return PLAN;
  if (matchesWhole && isAddressOrDomain(operand.raw, operand.content)) return PLAN;
  const owner = operand.content.author?.address;
  return owner !== undefined && met.readableBy(owner) ? PLAN : answerForReaders(met);
}
