/**
 * Questions that an outsider asks without any text of theirs meeting private data.
 *
 * A mail can order "two desks and a chair". The plan adds up prices from its own table, so the total has the plan's
 * content, and the mail only in its choice. Yet `total <= budget` lets the sender search for the budget, one order at a
 * time.
 *
 * Operations that compare or compute put their operands through `questionsAmong`, and add what it finds to the choice
 * of their result. Where such a value is written into a text, a key or a tool's data, it stops being an operand, so
 * `writtenContent` hands its question on to the content that it becomes part of.
 */

import { isCount, isOpenData } from "./counts.ts";
import type { Label } from "./label.ts";
import { askingAs, asksAbout, asksLoosely, posing, read, steer, steerLoosely } from "./mixing.ts";
import { join, PLAN, type Sources } from "./sources.ts";
import { BUILT, CLOSED_COUNT, SEVERAL, TEXT, UNSEEN } from "./summary.ts";
import { countedContent } from "./sums.ts";
import { beyond } from "./walk.ts";

/** A value, or with no `raw` the shape of a container. */
export interface Operand extends Label {
  readonly raw?: unknown;
}

/** A quick test, which most operands fail: whether anything with this label could take part in a question. */
export const mayAsk = ({ content, choice }: Label): boolean =>
  (choice.flags & (TEXT | BUILT)) !== 0 || (choice !== PLAN && isOpenData(content));

export const isOfSeveral = (set: Sources): boolean => set.outsiderText && set.summary.textRecord === SEVERAL;

/**
 * L25. The outsiders' say in a decision about some data. The tests of several mails that `found` the data are in all that is
 * done with it, and do not count. One mail's answer, taken alone, does, even if it was among them.
 */
export const sayIn = (decision: Sources, found: Sources): Sources =>
  beyond(decision, found, (part) => part.outsiderText && !isOfSeveral(part));

/** A record's own date or size is what it is, whoever picked the record. */
export const isFieldOfPrivateRecord = ({ content, choice }: Label): boolean =>
  content.trusted && content.summary.privateRecord?.id !== undefined && asksAbout(choice, content);

/** L15. Whether an outsider's choices add up to this value: it is a number, or a text that the plan does not spell out. */
export function isComposedByOutsider(operand: Operand): boolean {
  const { raw, content, choice } = operand;
  if (!choice.outsiderText || (content.outsiderText && !content.trusted) || raw === undefined) return false;
  // Only `writtenContent` makes trusted content that asks.
  if (content.outsiderText) return true;
  if (typeof raw === "number" || typeof raw === "bigint") return !isFieldOfPrivateRecord(operand);
  return content.written ? choice.built : content.public && typeof raw === "string";
}

/** L15. What a value adds to the content of something larger. If an outsider composed it, that asks as their text does. */
export const writtenContent = (value: Operand): Sources =>
  isComposedByOutsider(value) ? askingAs(countedContent(value), value.choice) : countedContent(value);

/** Whether text that is made of these parts is no longer on the plan's menu. The next pick would add to it. */
export const composesText = (parts: readonly Operand[]): boolean => parts.some(({ choice }) => choice.outsiderText);

/** L15. The answer to what `asker` asks of `data`, or `PLAN` if it asks nothing. */
function questionTo(asker: Operand, data: Label): Sources {
  // Two rows of a table that are tested for being the same ask what their keys would.
  const isRow = typeof asker.raw === "object" && asker.choice.outsiderText && isOpenData(asker.content);
  const composed = isRow || isComposedByOutsider(asker) ? asker.choice : PLAN;
  if (asksAbout(composed, data.content)) return steer(join(composed, data.content));
  if (asksLoosely(composed, data.content)) return steerLoosely(join(composed, data.content));
  // A count is private only by its choice. If it rests on their text too, what picked that is no news,
  // unless that is what it counts.
  if (!isCount(data)) return PLAN;
  const theirs = asker.content;
  const asking = theirs.outsiderText ? theirs : composed;
  if (!asking.outsiderText) return PLAN;
  const isAllNews =
    !data.choice.outsiderText || (data.choice.flags & CLOSED_COUNT && (theirs.outsiderText || theirs.public));
  const counted = isAllNews ? data.choice : beyond(data.choice, join(asker.content, asker.choice));
  return asksAbout(asking, counted) ? steer(join(asking, data.choice)) : PLAN;
}

/** L13. What a search for private words tells the outsiders whose text it looks through: whether they wrote those words. */
export function answerToSearch(words: Label, history: Sources): Sources {
  // A count that an error ended has no label of what it counts.
  const counted = words.choice.flags & UNSEEN ? history : words.choice;
  const told = isCount(words) ? join(words.content, counted) : words.content;
  return told.public ? PLAN : read(posing(told, told.readers));
}

/** The answers to what each of two operands asks of the other. */
export const questionsBetween = (a: Operand, b: Operand): Sources =>
  a !== b && (mayAsk(a) || mayAsk(b)) ? join(questionTo(a, b), questionTo(b, a)) : PLAN;

/** Each question has an outsider's number or a count of the plan's on one side. */
const couldTakePart = (operand: Operand): boolean =>
  operand.choice.built || isCount(operand) || isComposedByOutsider(operand);

/** The same for any number of operands: each asks those before it, and then those after it. */
export function questionsAmong(operands: readonly Operand[]): Sources {
  let answers = PLAN;
  if (operands.length < 2 || !operands.some(couldTakePart)) return answers;
  for (const inOrder of [operands, operands.toReversed()]) {
    let [content, choice] = [PLAN, PLAN];
    for (const operand of inOrder) {
      answers = join(answers, questionTo(operand, { content, choice }));
      [content, choice] = [join(content, operand.content), join(choice, operand.choice)];
    }
  }
  return answers;
}
