/**
 * L15, L25 and L26. A *count* is a value that decisions add up to, so it tells of them though they are not its content.
 *
 *     let n = 0;
 *     for (const seat of seats) if (seat.free) n++;
 *
 * `n` is made of the plan's 0 and 1, and says how many seats are free. A length, a position and a text that is spelled out
 * pick by pick are counts too, and so is a price that was looked up in a public table.
 *
 * One rule covers them all: where an outsider's text or count meets data or a count that is closed to them, they ask a
 * question. The marks only say where to find what was counted.
 *
 *     BUILT           in the value's choice                             questions.ts, own-parts.ts
 *     CLOSED_COUNT    there, and it is closed, whatever joined later    own-parts.ts
 *     SUMMED          in a list's shape, which holds both sides         sums.ts
 *     KEPT            in the run's history, since the label may miss    state.ts, which also has `GROWN` and `MEASURE`
 *     UNSEEN          there too, and no test of theirs is in the label  control-flow.ts
 *     HIDDEN_PICK     there too, if two of them meet                    hidden-picks.ts
 */
import type { Label } from "./label.ts";
import { isFieldOfPrivateRecord, isOfSeveral, type Operand } from "./questions.ts";
import { PLAN, type Sources, withBuilt, withFlag } from "./sources.ts";
import { BUILT, CLOSED_COUNT, GROWN, KEPT, TEXT } from "./summary.ts";

/** Data that anyone may read, such as a price list. */
export const isOpenData = (content: Sources): boolean =>
  !content.written && content.summary.privateRecord === undefined;

/**
 * Whether all that this value can tell is in its choice. One of the plan's own must be computed, or else it is a pick from the
 * plan's menu. Open data is on no menu: which price it is says as much as any count.
 */
export const isCount = ({ content, choice }: Label): boolean =>
  choice !== PLAN && (content.written ? (choice.flags & (BUILT | CLOSED_COUNT)) !== 0 : isOpenData(content));

/** L26. Whether a count that goes along this tells of private data, and not of an outsider's own text. */
const isClosedToCount = (measured: Sources): boolean => !measured.outsiderText && !measured.public;

/** The choice of such a count. The mark stays when an outsider's text joins it, or is found by the same search. */
export const countingAlong = (measured: Sources, choice: Sources): Sources =>
  isClosedToCount(measured) ? withFlag(choice, CLOSED_COUNT) : choice;

/** The choice of a value that the plan computed. If that is all the plan's own content, the choice is what it tells. */
export const asBuilt = (content: Sources, choice: Sources): Sources =>
  content.written && !choice.empty ? countingAlong(choice, withBuilt(choice)) : choice;

/** What a length or an operand is a measure of. The plan's own value measures what picked it, unless state made it. */
export const measuredBy = ({ content, choice }: Label): Sources =>
  content.written && (choice.flags & (KEPT | GROWN)) === 0 ? choice : content;

/** Whether this is a number, or a text made of one, that state or an outsider's text can have moved. */
export function mayBeCount(operand: Operand): boolean {
  const { raw, content, choice } = operand;
  if (((content.flags | choice.flags) & (KEPT | GROWN | TEXT)) === 0) return false;
  if (typeof raw === "number") return !isFieldOfPrivateRecord(operand);
  // L15: a number that is written into a text brings the outsiders' say in it along.
  return content.written ? (choice.flags & (BUILT | KEPT)) !== 0 : typeof raw === "string" && isOfSeveral(content);
}

/** "None, one or several" is a fixed question. */
export const isZeroOrOne = ({ raw, content, choice }: Operand): boolean =>
  (raw === 0 || raw === 1) && content === PLAN && choice === PLAN;

/** Whether the positions of a list with this shape, which ask nothing under L15, could measure two others against each other. */
export const isRuler = (shape: Sources): boolean => !shape.outsiderText && (shape.public || shape.readers.length > 0);
