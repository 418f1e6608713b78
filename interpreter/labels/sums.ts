/**
 * L15. An outsider's count and a private one, which meet though no operator joins them.
 *
 *     [...theirs, ...ours].length > 6
 *
 * asks what `theirs.length` against `ours.length` would. But plans join lists all the time, so that does not steer at
 * once. Such a length only poses its question, and it is a test that answers it.
 */
import type { Label } from "./label.ts";
import { asksAbout, posing, read } from "./mixing.ts";
import type { Operand } from "./questions.ts";
import { intersect } from "./readers.ts";
import { isPlainlyIn, join, PLAN, type Sources, withFlag } from "./sources.ts";
import { SUMMED, TEXT } from "./summary.ts";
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

/** Whether `a` is a public list that an outsider picked, and `b` is closed to them, even if it is the search that found them. */
const pads = (a: Label, b: Label): boolean => a.content.public && asksAbout(a.choice, b.content);

/** The content of a shape whose length rests on both of these. `isSpelledOut` if it is no callback that puts them together. */
export function summedContent(a: Label, b: Label, isSpelledOut = false): Sources {
  const content = join(a.content, b.content);
  if (content.summed) return content;
  const isSummed = b.choice.summed || areCountedTogether(a, b) || (isSpelledOut && (pads(a, b) || pads(b, a)));
  return isSummed ? withFlag(content, SUMMED) : content;
}

/** An operand's content. It poses the question of a summed list, if it is its length or the plan built it by walking it. */
export function countedContent({ raw, content, choice }: Operand): Sources {
  if (((content.flags | choice.flags) & SUMMED) === 0) return content;
  const counts = typeof raw === "number" ? content.summed || content.written : content.written && choice.built;
  return counts ? posing(content, intersect(content.readers, choice.readers)) : content;
}

/** A function of the plan's can tell how many arguments it got. This is the answer, if they were a summed list. */
export const answerToArguments = (selector: Sources): Sources =>
  selector.summed ? read(posing(selector, selector.readers)) : PLAN;
