/** A value's label: two sets of sources, one for what it is made of and one for what picked it. */
import { type Operand, questionsBetween } from "./questions.ts";
import { covers } from "./readers.ts";
import { asksAbout, join, joinContent, PLAN, read, type Sources, steer, withoutRaw } from "./sources.ts";

export interface Label {
  /** What the value is made of. */
  readonly content: Sources;
  /** What picked it from among the values that it could have been. */
  readonly choice: Sources;
}

export const labelOf = (content: Sources, choice: Sources): Label => ({ content, choice });

export const FROM_PLAN: Label = labelOf(PLAN, PLAN);

/** L5. A shape is never raw. */
export const asShape = (label: Label): Label => labelOf(withoutRaw(label.content), label.choice);

export const bothSets = (label: Label): Sources => join(label.content, label.choice);

/** L4. What a decision rests on when it reads a value with this label. */
export const asSelector = ({ content, choice }: Label): Sources => join(read(content), choice);

/** L11. What a decision rests on when it looks a key or an index up in a container with this shape. */
export function asKeyIn(key: Operand, shape: Label): Sources {
  const meeting = joinContent(key.content, shape.content);
  // The key also asks about what picked the entries, unless that is no more private than what picked the key:
  // every value of a mail that a search found has that search in its choice.
  const asksChoice = asksAbout(key.content, shape.choice) && !covers(shape.choice.readers, key.choice.readers);
  const asked = asksChoice ? steer(join(meeting, shape.choice)) : read(meeting);
  // An index into a list that outsiders picked has their text in its choice for that reason alone.
  const walksList = typeof key.raw === "number" && shape.choice.outsiderText;
  return join(walksList ? asked : join(asked, questionsBetween(key, shape)), join(shape.choice, key.choice));
}

/** L3. The label of an operation's result, built up operand by operand. */
export class Operands implements Label {
  content: Sources = PLAN;
  choice: Sources = PLAN;

  add({ content, choice }: Label): this {
    this.content = joinContent(this.content, content);
    this.choice = join(this.choice, choice);
    return this;
  }

  chosenBy(selector: Sources): this {
    this.choice = join(this.choice, selector);
    return this;
  }

  /** For any operation but joining text. */
  read(): this {
    this.content = read(this.content);
    return this;
  }
}
