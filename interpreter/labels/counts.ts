/**
 * L25. An outsider's count and a private one, which meet though no operator joins them.
 *
 *     [...theirs, ...ours].length > 6
 *     let left = theirs.length; for (const each of ours) left--;
 *
 * Both ask what `theirs.length` against `ours.length` would. But plans join lists and keep tallies all the time, so
 * neither steers at once. Such a count only poses its question, and it is a test that answers it.
 */
import type { Label } from "./label.ts";
import { askingAs, asksAbout, asksLoosely, joinContent, posing, read, steer } from "./mixing.ts";
import type { Operand } from "./questions.ts";
import { covers, intersect } from "./readers.ts";
import { isPlainlyIn, join, PLAN, type Sources, withFlag } from "./sources.ts";
import { LEFT_BY_TURN, PASSED_ON, SEVERAL, STEPPED, SUMMED, TEXT } from "./summary.ts";
import { beyond } from "./walk.ts";

/** Whether an outsider has a say in `theirs`, and `ours` holds something closed to them that did not pick it. */
function asksToCount({ content, choice }: Label, ours: Sources): boolean {
  const asking = content.outsiderText ? content : choice;
  // As in L11, the mails of one search are counted together.
  if (!asksAbout(asking, ours) || (ours.outsiderText && choice.readers.length === 0)) return false;
  return !isPlainlyIn(ours, choice) && asksAbout(asking, beyond(ours, join(content, choice)));
}

/** Whether one of two lengths is an outsider's, and the other is closed to them. */
function areCountedTogether(a: Label, b: Label): boolean {
  if (((a.content.flags | a.choice.flags | b.content.flags | b.choice.flags) & TEXT) === 0) return false;
  return asksToCount(a, join(b.content, b.choice)) || asksToCount(b, join(a.content, a.choice));
}

/** The content of a shape whose length rests on both of these. */
export function summedContent(a: Label, b: Label): Sources {
  const content = join(a.content, b.content);
  return !content.summed && (b.choice.summed || areCountedTogether(a, b)) ? withFlag(content, SUMMED) : content;
}

/** The bounds of a loop within others. Its turns are summed over theirs. */
export function nestedBounds(outer: Sources, inner: Sources): Sources {
  const bounds = join(outer, inner);
  if (bounds === outer || bounds === inner || bounds.summed) return bounds;
  const areSummed = areCountedTogether({ content: PLAN, choice: outer }, { content: PLAN, choice: inner });
  return areSummed ? withFlag(bounds, SUMMED) : bounds;
}

const posingForAll = (content: Sources, choice: Sources): Sources =>
  posing(content, intersect(content.readers, choice.readers));

/** An operand's content. It poses the question of a summed list, if it is its length or the plan built it by walking it. */
export function countedContent({ raw, content, choice }: Operand): Sources {
  if (((content.flags | choice.flags) & SUMMED) === 0) return content;
  const counts = typeof raw === "number" ? content.summed || content.written : content.written && choice.built;
  return counts ? posingForAll(content, choice) : content;
}

const asksAtAll = (text: Sources, data: Sources): boolean => asksAbout(text, data) || asksLoosely(text, data);

/** L20. The content once the outsider's text in the conditions has met it, or nothing if it is open to them. */
export const askedAbout = (content: Sources, conditions: Sources): Sources | undefined =>
  asksAtAll(conditions, content) ? joinContent(content, askingAs(PLAN, conditions)) : undefined;

/** Whether it would put a question to compute on this value once for each turn of loops with these bounds. */
export function turnsWouldAsk(value: Operand, bounds: Sources): boolean {
  const { raw, content, choice } = value;
  if (content.written && bounds.summed) return true;
  if (isPlainlyIn(bounds, choice)) return false;
  // Their count, in our loop. A record's text is no count of theirs for their having picked it.
  const mayBeTheirs = content.outsiderText || content.written || typeof raw !== "string";
  if (mayBeTheirs && asksToCount(value, bounds)) return true;
  // Our count or our data, in their loop.
  if (!bounds.outsiderText) return false;
  if (content.written && choice.built && asksToCount({ content: PLAN, choice: bounds }, choice)) return true;
  return asksAtAll(bounds, content) && asksAtAll(beyond(bounds, join(content, choice)), content);
}

/** A quick test, which most operands fail: whether `contentInLoop` could change the content. */
export const mayCountTurns = ({ content, choice }: Label, bounds: Sources): boolean =>
  ((content.flags | choice.flags | bounds.flags) & (SUMMED | STEPPED | PASSED_ON)) !== 0 ||
  (bounds !== PLAN && bounds !== choice && ((content.flags | choice.flags | bounds.flags) & TEXT) !== 0);

/**
 * The content of a value that an operation computes on, in loops with these bounds.
 *
 * The first time, it is only marked. If the result leaves the turn, in whatever variable or container, L19 puts the
 * bounds in its choice. So a marked value that has them there has come round, and from then on it counts the turns.
 */
export function contentInLoop(value: Operand, bounds: Sources): Sources {
  const { choice } = value;
  const content = countedContent(value);
  if (bounds === PLAN || content.steered || content.mixed) return content;
  if ((content.flags & STEPPED) === 0)
    return choice.flags & PASSED_ON || turnsWouldAsk(value, bounds) ? withFlag(content, STEPPED) : content;
  if (beyond(bounds, choice) !== PLAN) return content;
  // A tally of the plan's own may never be tested. An outsider's own number is counted down for no other reason.
  const posed = askedAbout(content, bounds) ?? posingForAll(content, choice);
  return content.outsiderText && typeof value.raw !== "string" ? steer(posed) : posed;
}

/** Whether a write under this `pc`, to a place that was there under `outer`, leaves an outsider's say for later turns. */
export function outlivesTurn(bounds: Sources, pc: Sources, outer: Sources): boolean {
  if (!bounds.outsiderText && (!pc.outsiderText || bounds.public)) return false;
  const outlived = beyond(bounds, outer);
  // The index of an inner loop starts afresh in each turn of the outer one.
  if (bounds.summed) return beyond(bounds, outlived) === PLAN;
  return bounds.outsiderText ? outlived.outsiderText : outlived !== PLAN;
}

/** As in L11, the mails of one search are counted together: a loop over those that outsiders picked, and its other mails. */
const areOfOneSearch = (bounds: Sources, ours: Sources): boolean =>
  bounds.readers.length === 0 &&
  (bounds.summary.textRecord === SEVERAL || !ours.trusted || covers(bounds.tools, ours.tools));

/**
 * The answer that a test gives in loops with these bounds, or `PLAN` if it gives none.
 *
 *     for (const guest of theirs) taken.push(seats.find((seat) => !taken.includes(seat)));
 *
 * counts the seats, though nothing is computed. Each turn tests closed data against what the earlier ones left.
 */
export function answerOfTurn(test: Sources, bounds: Sources): Sources {
  if ((test.flags & LEFT_BY_TURN) === 0 || test.steered || !asksAbout(bounds, test)) return PLAN;
  // A list that an earlier loop filled gives the flag to each of its entries.
  if (bounds.summed && (bounds.flags & LEFT_BY_TURN) === 0) return read(posing(test, test.readers));
  const ours = beyond(test, bounds);
  return asksAbout(bounds, ours) && !areOfOneSearch(bounds, ours) ? read(posing(test, ours.readers)) : PLAN;
}
