/** A value's label: two sets of sources, one for what it is made of and one for what picked it. */
import { countedContent } from "./counts.ts";
import { askingAs, asksAbout, asksLoosely, joinContent, meetsClosedData, posing, read, steer } from "./mixing.ts";
import { isClosedToCount, type Operand, questionsBetween, sayIn, writtenContent } from "./questions.ts";
import { covers, isPublic } from "./readers.ts";
import {
  commonCall,
  isPlainlyIn,
  join,
  PLAN,
  SEVERAL_CALLS,
  type Sources,
  withBuilt,
  withFlag,
  withoutFlag,
  withoutRaw,
} from "./sources.ts";
import { isRuler, type State } from "./state.ts";
import { BESIDE_DECISION, BUILT, CLOSED_COUNT, GROWN, KEPT, MEASURE } from "./summary.ts";
import { beyond } from "./walk.ts";

export interface Label {
  /** What the value is made of. */
  readonly content: Sources;
  /** What picked it from among the values that it could have been. */
  readonly choice: Sources;
}

/** A class, for the reason that values/new-list.ts gives. */
class PlainLabel implements Label {
  readonly content: Sources;
  readonly choice: Sources;

  constructor(content: Sources, choice: Sources) {
    this.content = content;
    this.choice = choice;
  }
}

export const labelOf = (content: Sources, choice: Sources): Label => new PlainLabel(content, choice);

export const FROM_PLAN: Label = labelOf(PLAN, PLAN);

export const isFromPlan = ({ content, choice }: Label): boolean => content === PLAN && choice === PLAN;

/** L5. A shape is never raw. */
export const asShape = (label: Label): Label => labelOf(withoutRaw(label.content), label.choice);

const isSameLabel = (a: Label, b: Label): boolean => a.content === b.content && a.choice === b.choice;

export const bothSets = (label: Label): Sources => join(label.content, label.choice);

/** L4. What a decision rests on when it reads a value with this label. */
export const asSelector = ({ content, choice }: Label): Sources => join(read(content), choice);

/** L15. A list that the plan filled at an outsider's word has a length of their making. */
function lengthContent({ content, choice }: Label): Sources {
  const counted = countedContent({ raw: 0, content, choice });
  return content.written && choice.outsiderText ? askingAs(counted, choice) : counted;
}

/** A record that a run wrote can bring another tool's data into the call. A forger is not excused that. */
const areOfOneCall = (asking: Sources, key: Label, picks: Sources): boolean =>
  commonCall(asking.call, picks.call) !== SEVERAL_CALLS &&
  (!isPublic(asking.askers) || covers(key.choice.tools, picks.tools));

/**
 * L11. Whether a key asks about what picked the entries. What picked the key too is no news: every value of a mail that
 * a search found has that search in its choice. Nor are other mails of that search, as in `counts[kind]++`.
 */
function asksWhatPicked(asking: Sources, key: Label, { choice }: Label): boolean {
  if (!asking.outsiderText || choice.public) return false;
  if (choice.outsiderText && key.choice.readers.length === 0 && areOfOneCall(asking, key, choice)) return false;
  const news = beyond(choice, bothSets(key));
  // A forger says who may read their mail, so its readers excuse nothing.
  return asksAbout(asking, news) || (isPublic(news.askers) && asksLoosely(asking, news));
}

/** L11. What a decision rests on when it looks a key or an index up in a container with this shape. */
export function asKeyIn(key: Operand, shape: Label): Sources {
  const isIndex = typeof key.raw === "number";
  // An index that walks a list which outsiders picked has their text in its choice for that reason alone. A position in a
  // private list does not walk one that they wrote.
  const isForeign = (key.choice.flags & CLOSED_COUNT) !== 0 && shape.content.outsiderText;
  const walksList = isIndex && !isForeign && shape.choice.outsiderText && beyond(bothSets(shape), key.choice).public;
  const asking = walksList ? key.content : writtenContent(key);
  const entries = isIndex ? lengthContent(shape) : shape.content;
  const meeting = joinContent(asking, entries);
  const asked = asksWhatPicked(asking, key, shape) ? steer(join(meeting, shape.choice)) : read(meeting);
  const counted = walksList ? PLAN : questionsBetween(key, labelOf(entries, shape.choice));
  // L26: the mail in `mails[i]` is no count, and nor is what the plan works out from it.
  const picking = shape.content.public ? key.choice : withoutFlag(key.choice, CLOSED_COUNT);
  return join(join(asked, counted), join(shape.choice, picking));
}

/** The latest look-up. `counts.set(key, counts.get(key) + 1)` puts one question twice, and gets one answer. */
export class LatestLookUp {
  private key: Operand = FROM_PLAN;
  private shape: Label = FROM_PLAN;
  private selector: Sources = PLAN;

  /** As `asKeyIn`. */
  of(key: Operand, shape: Label): Sources {
    if (!isSameLabel(key, this.key) || typeof key.raw !== typeof this.key.raw || !isSameLabel(shape, this.shape)) {
      this.selector = asKeyIn(key, shape);
      this.key = key;
      this.shape = labelOf(shape.content, shape.choice);
    }
    return this.selector;
  }
}

/**
 * L26. Whether a value of the plan's own tells of a private decision, whatever found the text beside it. A kept count has no
 * label of what it counts, and the record behind `customer.vip ? "gold" : "basic"` may also have given the search its address.
 */
function tellsOfDecision({ raw, choice }: Operand): boolean {
  if (raw === undefined || typeof raw === "object") return false;
  if (choice.trusted && !choice.public) return true;
  if (choice.flags & GROWN && (typeof raw === "number" || choice.built)) return true;
  // A position in one sender's mail is a measure too, but of their search.
  return (choice.flags & MEASURE) !== 0 && (choice.trusted || !isRuler(choice));
}

/** L26. Whether only its choice says that this value counts private data. A record that such a count picked says nothing of it. */
const isClosedCount = ({ raw, content, choice }: Operand): boolean =>
  (choice.flags & CLOSED_COUNT) !== 0 && content.public && typeof raw !== "object";

/** L3. The label of an operation's result, built up operand by operand. */
export class Operands implements Label {
  content: Sources = PLAN;
  choice: Sources = PLAN;
  /** How many of the operands outsiders have a say in. */
  theirs = 0;
  /** How many of them are data, and not the plan's own. */
  data = 0;

  /** What picked the untrusted operands. */
  private pickedTheirs: Sources = PLAN;
  /** Whether one of the plan's own values tells of a decision that is no part of finding them. */
  private holdsDecision = false;
  /** What the counts that the plan kept rest on. */
  private counted: Sources = PLAN;
  /** The same for the counts that an outsider has a say in. They may count another's list. */
  private countedTheirs: Sources = PLAN;
  /** The same for the counts of private data. The search that found a text is no excuse for these. */
  private countedClosed: Sources = PLAN;
  /** What picked the plan's own words that are written in, and how many picks the text holds. */
  private pickedWords: Sources = PLAN;
  private picks = 0;

  add(operand: Operand): this {
    return this.take(operand.content, operand);
  }

  /** Adds a value that is written into the result, and is no operand of it. */
  addWritten(value: Operand): this {
    const { content, choice } = value;
    if (choice.outsiderText && content.written) this.pickedWords = join(this.pickedWords, choice);
    if (choice.outsiderText && (content.written || choice.built)) this.picks++;
    return this.take(writtenContent(value), value);
  }

  /**
   * Adds what decided which entries of a container were written into the result. A search that found nothing has picked
   * no text of an outsider's, so its shape is a private decision like any other.
   */
  addShape(reference: Label, shape: Label, holdsTheirs: boolean): this {
    const selector = join(bothSets(reference), bothSets(shape));
    if (holdsTheirs && !shape.content.trusted) this.pickedTheirs = join(this.pickedTheirs, selector);
    // L26: how many entries there are is a count that the plan kept, whatever they say.
    else if (!holdsTheirs && !selector.public) this.counted = join(this.counted, selector);
    // L26: so is a list of the plan's own that private data cut or filled, even the data that found the text beside it.
    if (!holdsTheirs && shape.content.public && (shape.choice.flags & CLOSED_COUNT || isClosedToCount(shape.choice)))
      this.countedClosed = join(this.countedClosed, shape.choice);
    const isCount = !holdsTheirs && (selector.flags & GROWN) !== 0;
    return this.addLength(shape).chosenBy(isCount ? withBuilt(selector) : selector);
  }

  /** Adds what the entries of a container tell by how many they are. Call once they are in. */
  addLength(shape: Label): this {
    // L15: other words, in a list that an outsider's text shaped, say what that text does.
    if (shape.content.outsiderText && !this.content.outsiderText)
      this.content = joinContent(this.content, askingAs(PLAN, shape.content));
    // L15: a list that is written out shows its length.
    return shape.content.summed ? this.addWritten({ raw: 0, content: PLAN, choice: bothSets(shape) }) : this;
  }

  /**
   * The plan's own words are a count of their list. It asks if an outsider filled that (L15), and is kept if that is closed (L25).
   * `data` is as it was before them.
   */
  addFilling({ content, choice }: Label, length: number, data: number, state: State): void {
    if (this.data !== data) return;
    if (choice.outsiderText && content.written) this.addWritten({ raw: 0, content, choice });
    else if (!content.public && length > 0) this.chosenBy(state.tallying(content));
  }

  private take(content: Sources, operand: Operand): this {
    const { choice } = operand;
    if (content === PLAN && choice === PLAN) return this;
    this.content = joinContent(this.content, content);
    if (content.call !== undefined) this.data++;
    const isTheirs = !content.trusted || content.outsiderText;
    if (isTheirs) this.theirs++;
    if (choice === PLAN) return this;
    if (!content.trusted) this.pickedTheirs = join(this.pickedTheirs, choice);
    else if (isClosedCount(operand)) this.countedClosed = join(this.countedClosed, choice);
    else if (content.written && choice.built) {
      if (isTheirs) this.countedTheirs = join(this.countedTheirs, choice);
      else this.counted = join(this.counted, choice);
    }
    if (content.written && tellsOfDecision(operand)) this.holdsDecision = true;
    return this.chosenBy(choice);
  }

  /**
   * L26. Call when all the operands are in. In `[mail.body, rich ? "rich" : "poor"]` no content is private but the mail's
   * own, and yet a link could tell its sender which it was. What picked the mail, such as a search, is no news.
   */
  withDecisions(conditions: Sources = PLAN): this {
    if (this.pickedWords !== PLAN) this.markPicks();
    const { content, pickedTheirs } = this;
    const counted = content.trusted ? this.counted : join(this.counted, this.countedTheirs);
    if (counted !== PLAN && asksAbout(content, counted)) {
      const news = counted.trusted ? counted : beyond(counted, join(pickedTheirs, content));
      if (asksAbout(content, news)) this.content = posing(content, news.readers);
    }
    if (asksAbout(content, this.countedClosed)) this.content = posing(this.content, this.countedClosed.readers);
    if (content.trusted || content.unanswered || content.answersOutsider || content.besideDecision) return this;
    const decidedBy = join(this.choice, conditions);
    if (
      this.holdsDecision ||
      (!isPlainlyIn(decidedBy, pickedTheirs) &&
        meetsClosedData(content, beyond(decidedBy, join(pickedTheirs, content))))
    )
      this.content = withFlag(this.content, BESIDE_DECISION);
    return this;
  }

  /** L25. Words that an outsider picks make closed text longer. One pick is from the plan's menu, and several add up. */
  private markPicks(): void {
    const { content, choice, pickedWords } = this;
    const asking = content.outsiderText && !choice.built ? sayIn(pickedWords, this.pickedTheirs) : pickedWords;
    if (asksAbout(asking, content)) this.choice = withFlag(choice, this.picks > 1 ? KEPT | MEASURE : BUILT);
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
