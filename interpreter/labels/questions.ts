/**
 * Questions that an outsider asks without any text of theirs meeting private data.
 *
 * A mail can order "two desks and a chair". The plan adds up prices from its own table, so the total has the plan's
 * content, and the mail only in its choice. Yet `total <= budget` lets the sender search for the budget, one order at a
 * time. And whoever forges a From header chooses which address `other.from === mail.from` asks about.
 *
 * Operations that compare or compute put their operands through `questionsAmong`, and add what it finds to the choice
 * of their result.
 */
import type { Label } from "./label.ts";
import { covers } from "./readers.ts";
import { answerFor, asksAbout, join, meetsOtherRecord, PLAN, type Sources, steer, withBuilt } from "./sources.ts";
import { BUILT, TEXT, UNVERIFIED } from "./summary.ts";

/** A value, or with no `raw` the shape of a container. */
export interface Operand extends Label {
  readonly raw?: unknown;
}

/** A quick test, which most operands fail: whether anything with this label could ask. */
export const mayAsk = (content: Sources, choice: Sources): boolean =>
  (content.flags & UNVERIFIED) !== 0 || (choice.flags & (TEXT | BUILT)) !== 0;

/** A record's own date or size is what it is, whoever picked the record. */
const isFieldOfPrivateRecord = ({ content, choice }: Label): boolean =>
  content.trusted && content.summary.privateRecord?.id !== undefined && asksAbout(choice, content);

/** L15. Whether an outsider's choices add up to this value: it is a number, or text that was built from several picks. */
export function isComposedByOutsider(operand: Operand): boolean {
  const { raw, content, choice } = operand;
  if (!choice.outsiderText || content.outsiderText || raw === undefined) return false;
  if (typeof raw === "number" || typeof raw === "bigint") return !isFieldOfPrivateRecord(operand);
  return choice.built && content.written;
}

/** The choice of a value that the plan computed. If that is all the plan's own content, the choice is what it tells. */
export const asBuilt = (content: Sources, choice: Sources): Sources =>
  content.written && choice !== PLAN ? withBuilt(choice) : choice;

/** Whether text that is made of these parts can spell out more than a pick from the plan's menu. */
export const composesText = (parts: readonly Operand[]): boolean =>
  parts.some(isComposedByOutsider) || parts.filter(({ choice }) => choice.outsiderText).length > 1;

/** L16. The answer is safe with those who may read the data, and at the address itself, which the forger does not read. */
function askedByForgedAddress(address: Sources, data: Sources): Sources {
  // Where text beside the address asks too, the result is steered outright.
  if (!address.unverified || !meetsOtherRecord(address, data) || asksAbout(address, data)) return PLAN;
  const readers = data.readers as readonly string[];
  const owner = address.author?.address;
  return answerFor(
    join(address, data),
    owner === undefined || readers.includes(owner) ? readers : [...readers, owner].sort(),
  );
}

/** L15. */
function askedByNumber(asker: Operand, data: Label): Sources {
  const composed = isComposedByOutsider(asker) ? asker.choice : PLAN;
  if (asksAbout(composed, data.content)) return steer(join(composed, data.content));
  // A count that the plan kept is private only by its choice. What picked the asker too, such as a search, is no news.
  if (!data.content.written || !data.choice.built || covers(data.choice.readers, asker.choice.readers)) return PLAN;
  const asking = asker.content.outsiderText ? asker.content : composed;
  return asksAbout(asking, data.choice) ? steer(join(asking, data.choice)) : PLAN;
}

/** The answer to what `asker` asks of `data`, or `PLAN` if it asks nothing. */
export const questionTo = (asker: Operand, data: Label): Sources =>
  join(askedByForgedAddress(asker.content, data.content), askedByNumber(asker, data));

/**
 * L15. The answer to what `conditions` ask of a number that takes the place of `old`. `left -= 1000` in a loop over
 * an outsider's list asks what `left - total` does, though their count never stands in a value of its own.
 */
export function questionByUpdate(old: Label | undefined, { raw, content }: Operand, conditions: Sources): Sources {
  const isUpdatedNumber = content === old?.content && (typeof raw === "number" || typeof raw === "bigint");
  return isUpdatedNumber && !content.outsiderText && asksAbout(conditions, content)
    ? steer(join(conditions, content))
    : PLAN;
}

/** The answers to what each of two operands asks of the other. */
export const questionsBetween = (a: Operand, b: Operand): Sources =>
  a !== b && (mayAsk(a.content, a.choice) || mayAsk(b.content, b.choice))
    ? join(questionTo(a, b), questionTo(b, a))
    : PLAN;

/** The same for any number of operands: each asks those before it, and then those after it. */
export function questionsAmong(operands: readonly Operand[]): Sources {
  let answers = PLAN;
  for (const inOrder of [operands, operands.toReversed()]) {
    let [content, choice] = [PLAN, PLAN];
    for (const operand of inOrder) {
      answers = join(answers, questionTo(operand, { content, choice }));
      [content, choice] = [join(content, operand.content), join(choice, operand.choice)];
    }
  }
  return answers;
}
