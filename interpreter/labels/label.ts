/** A value's label: two sets of sources, one for what it is made of and one for what picked it. */
import { type Operand, questionsBetween, writtenContent } from "./questions.ts";
import { isPublic } from "./readers.ts";
import {
  askingAs,
  asksAbout,
  asksLoosely,
  join,
  joinContent,
  PLAN,
  read,
  type Sources,
  steer,
  withoutRaw,
} from "./sources.ts";
import { beyond } from "./walk.ts";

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

/** L15. A list that the plan filled at an outsider's word has a length of their making. */
const lengthContent = ({ content, choice }: Label): Sources =>
  content.written && choice.outsiderText ? askingAs(content, choice) : content;

/**
 * L11. Whether a key asks about what picked the entries. What picked the key too is no news: every value of a mail that
 * a search found has that search in its choice. Nor are other mails of that search, as in `counts[kind]++`.
 */
function asksWhatPicked(asking: Sources, key: Label, { choice }: Label): boolean {
  if (!asking.outsiderText || choice.public) return false;
  if (choice.outsiderText && key.choice.readers.length === 0) return false;
  const news = beyond(choice, bothSets(key));
  // A forger says who may read their mail, so its readers excuse nothing.
  return asksAbout(asking, news) || (isPublic(news.askers) && asksLoosely(asking, news));
}

/** L11. What a decision rests on when it looks a key or an index up in a container with this shape. */
export function asKeyIn(key: Operand, shape: Label): Sources {
  const isIndex = typeof key.raw === "number";
  // An index that walks a list which outsiders picked has their text in its choice for that reason alone.
  const walksList = isIndex && shape.choice.outsiderText && beyond(bothSets(shape), key.choice).public;
  const asking = walksList ? key.content : writtenContent(key);
  const meeting = joinContent(asking, isIndex ? lengthContent(shape) : shape.content);
  const asked = asksWhatPicked(asking, key, shape) ? steer(join(meeting, shape.choice)) : read(meeting);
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

  /** Adds a value that is written into the result, and is no operand of it. */
  addWritten(value: Operand): this {
    this.content = joinContent(this.content, writtenContent(value));
    return this.chosenBy(value.choice);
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
