/**
 * L20. Private data that is updated under an outsider's conditions.
 *
 *     for (const entry of theirList) rest = rest.slice(1);
 *     rest.startsWith("4")
 *
 * asks what `rest[theirList.length] === "4"` does, though their count never stands in a value of its own. So when a value
 * takes the place of one that it was made from, the outsider's text in the conditions counts as having met its content.
 * From there L11 and L12 apply: a digest that only grows is mixed, and anything that is tested is steered.
 *
 * Every way to carry a value from one turn to the next comes here. `replacing` serves a variable, a property, a map's
 * entry, the accumulator of `reduce` and a recursive call's argument. `changeInPlace` serves what is changed where it is.
 */
import { bothSets, type Label, labelOf } from "../labels/label.ts";
import { askingAs, asksAbout, asksLoosely, joinContent, read } from "../labels/mixing.ts";
import { Operands } from "../labels/operands.ts";
import { isOfSeveral, sayIn } from "../labels/questions.ts";
import { join, PLAN, type Sources, withBuilt } from "../labels/sources.ts";
import type { Write } from "../labels/state.ts";
import { KEPT } from "../labels/summary.ts";
import { beyond } from "../labels/walk.ts";
import { machine } from "../runtime/machine.ts";
import { PlanArray, PlanObject, type Slot } from "./containers.ts";
import { isUnloaded } from "./deferred.ts";
import { Heap, Value } from "./value.ts";

/** A text that is not loaded must get the labels that it would if it were, and must not be loaded for them. */
const heapIn = (value: Value): Heap | undefined =>
  !isUnloaded(value) && value.raw instanceof Heap ? value.raw : undefined;

/** A whole number of the plan's own. Any test of it, but for none, one or several, is the test of a count. */
const isTally = (value: Value): boolean =>
  !isUnloaded(value) && value.content.written && Number.isInteger(value.raw) && (value.raw as number) >= 0;

const MOST_FILED = 64;

/** Whether a value is plain data that holds no older state. `next = { previous }` and `rest = rest.next` can count. */
function isFresh(value: Value): boolean {
  const parts = [value];
  for (const part of parts) {
    if (part.choice.flags & KEPT && !isTally(part)) return false;
    const raw = heapIn(part);
    if (raw === undefined) continue;
    if (raw instanceof PlanObject) for (const entry of raw.entries()) parts.push(entry.value);
    else if (raw instanceof PlanArray && raw.items.length <= MOST_FILED)
      for (const item of raw.items) item && parts.push(item);
    else return false;
    if (parts.length > MOST_FILED) return false;
  }
  return true;
}

/** L25. The write of one value in the place of `old`. */
export class Store implements Write {
  readonly site: unknown;
  /** A variable that only counts up is as the length of a list that only grows. */
  readonly appends: boolean;
  private readonly countsUp: boolean;
  private readonly value: Value;
  private readonly old: Value | undefined;

  constructor(site: unknown, value: Value, old: Value | undefined, isVariable = false) {
    this.countsUp = old !== undefined && isTally(old) && isTally(value) && (value.raw as number) > (old.raw as number);
    this.appends = isVariable && this.countsUp;
    this.site = site;
    this.value = value;
    this.old = old;
  }

  /** A trusted number does not count, since the plan can add up four of them in four variables. */
  get fetches(): boolean {
    const content = substanceOf(this.value);
    if (content.written || (this.old !== undefined && !substanceOf(this.old).written)) return false;
    return !content.trusted || isUnloaded(this.value) || typeof this.value.raw !== "number";
  }

  /** A place that changes again and again can count, as flags do in binary. The latest record of a single loop cannot. */
  get files(): boolean {
    const { value, old } = this;
    if (this.countsUp) return true;
    if (old !== undefined && old.content === value.content && old.raw === value.raw) return true;
    const changesAgain = old !== undefined && old.choice !== PLAN;
    if (changesAgain && (substanceOf(value).written || machine.control.state.loop?.outer !== undefined)) return false;
    return isFresh(value);
  }
}

/** L25. Whether to take an entry off this list only works through a queue of records, at no outsider's word. */
export const isQueueOfRecords = ({ content }: Label, found: Sources, conditions: Sources): boolean =>
  !content.written && !content.outsiderText && !sayIn(conditions, found).outsiderText;

/**
 * L25. Whether a turn of `reduce` only adds up a list as one outsider's text gave it. The sum is made of that text, as a total
 * that they wrote would be, so L11 sees every test of it and it need not be kept.
 */
export function addsUpOwnList(sum: Value, entry: Value, { content, choice }: Label): boolean {
  if (typeof sum.raw !== "number" || !content.outsiderText || isOfSeveral(content)) return false;
  const isAsGiven = entry.content === content && entry.choice === choice;
  return isAsGiven && sum.content === content && !asksAbout(content, content);
}

/** The content once the outsider's text in the conditions has met it, or nothing if it is open to them. */
function askedAbout(content: Sources, conditions: Sources): Sources | undefined {
  const asksAtAll = asksAbout(conditions, content) || asksLoosely(conditions, content);
  return asksAtAll ? joinContent(content, askingAs(PLAN, conditions)) : undefined;
}

/** Whatever is done with a mail that outsiders picked is done under their text, so that text alone asks nothing. */
const conditionsBeyond = (old: Label, conditions: Sources): Sources => beyond(conditions, bothSets(old));

function askedByUpdate(old: Label, { content }: Label, conditions: Sources, isRepeated: boolean): Sources | undefined {
  if (old.content.public || !beyond(old.content, content).public) return undefined;
  return askedAbout(content, isRepeated ? conditions : conditionsBeyond(old, conditions));
}

/** How far into `{ rest, count }` or `[rest, count]` an update is followed. */
const WRAPPERS = 3;

/** The fields that two objects or two tuples of the plan's own making have in common. */
function pairedFields(old: Heap, next: Heap): [Value | undefined, Value | undefined][] {
  if (!old.shape.content.written || !next.shape.content.written) return [];
  if (old instanceof PlanObject && next instanceof PlanObject)
    return next.entries().map(({ key, value }) => [old.get(key.raw), value]);
  if (!(old instanceof PlanArray && next instanceof PlanArray) || old.items.length !== next.items.length) return [];
  machine.meter.spend(next.items.length);
  return Array.from(next.items, (item, index) => [old.items[index], item]);
}

/** The answer that the conditions get when `next` takes the place of `old`. */
function answerFrom(old: Value | undefined, next: Value | undefined, conditions: Sources, depth: number): Sources {
  if (old === undefined || next === undefined || old === next) return PLAN;
  const [before, after] = [old.raw, next.raw];
  if (!(before instanceof Heap && after instanceof Heap))
    return read(askedByUpdate(old, next, conditions, false) ?? PLAN);
  if (before === after) return PLAN;
  const held = labelOf(before.shape.content, join(before.shape.choice, old.choice));
  let answer = read(askedByUpdate(held, after.shape, conditions, false) ?? PLAN);
  for (const [field, nextField] of depth < WRAPPERS ? pairedFields(before, after) : [])
    answer = join(answer, answerFrom(field, nextField, conditions, depth + 1));
  return answer;
}

/** L26. `if (vip) text += "/vip"` writes the decision into an outsider's text, as `text + (vip ? "/vip" : "")` does. */
function besideItsConditions(old: Value, value: Value): Value {
  const { content, choice } = value;
  if (old.content.trusted || content.unanswered || content.besideDecision || choice === old.choice) return value;
  if (typeof value.raw !== "string" || beyond(old.content, content) !== PLAN) return value;
  const decided = new Operands().add(labelOf(content, old.choice)).withDecisions(choice).content;
  return decided === content ? value : new Value(value.raw, decided, choice);
}

/** `given` with the label that it has in the place of `old`. Its choice must hold the conditions of the write (L19). */
export function replacing(old: Value | undefined, given: Value): Value {
  if (old === undefined || old === given) return given;
  const value = besideItsConditions(old, given);
  const { raw, content, choice } = value;
  if (!choice.outsiderText) return value;
  if (raw instanceof Heap) return value.chosenBy(answerFrom(old, value, choice, 0));
  const asked = askedByUpdate(old, value, choice, old.choice.built);
  // `if (theySay) text += "a"` spells a text out of their picks, one at a time.
  const built = old.choice.outsiderText && (content.written || content === old.content) ? withBuilt(choice) : choice;
  if (asked === undefined) return built === choice ? value : value.withChoice(built);
  return new Value(raw, typeof raw === "string" ? asked : read(asked), built);
}

/** Call as a change moves a list's elements, takes entries out, or advances a cursor. Returns the answer that it gives. */
export function changeInPlace(held: Label, conditions: Sources): Sources {
  if (!conditions.outsiderText) return PLAN;
  const asked = askedAbout(held.content, conditionsBeyond(held, conditions));
  if (asked === undefined) return PLAN;
  const answer = read(asked);
  machine.control.history.add(answer);
  return answer;
}

/** What an object holds that the plan made, or a tuple that it spelled out. */
function wrappedIn(wrapper: Heap): readonly Slot[] {
  const { content, choice } = wrapper.shape;
  if (!content.written) return [];
  const isTuple = wrapper instanceof PlanArray && choice === PLAN;
  const fields = isTuple
    ? wrapper.items
    : wrapper instanceof PlanObject
      ? wrapper.entries().map(({ value }) => value)
      : [];
  machine.meter.spend(fields.length);
  return fields;
}

/** The content of a value, or of a container's shape. That of a reference says nothing. */
const substanceOf = (value: Value): Sources => (heapIn(value)?.shape ?? value).content;

/**
 * L25. Whether an outsider cuts a list that is closed to them by this answer about an entry. A mail that decides only about
 * itself, or about a row that was made from it, does not: `mails.filter(isUrgent)`.
 */
export function cutsList(list: Label, answer: Value, entry: Value): boolean {
  if (!answer.content.outsiderText && !answer.choice.outsiderText) return false;
  const text = join(answer.content, sayIn(answer.choice, bothSets(list)));
  if (!asksAbout(text, list.content)) return false;
  const parts = [entry, ...(entry.raw instanceof Heap ? wrappedIn(entry.raw) : [])];
  const data = parts.reduce((all, part) => (part ? join(all, substanceOf(part)) : all), PLAN);
  return data.public || asksAbout(text, data);
}

/** The label of what `selector` asks about by picking this value. That may be inside a wrapper. One pick cannot adjust a yes or a no. */
function askedByPick(value: Value, selector: Sources, depth: number): Label | undefined {
  if (!isUnloaded(value) && typeof value.raw === "boolean" && !value.choice.built) return undefined;
  const raw = heapIn(value);
  for (const field of raw !== undefined && depth < WRAPPERS ? wrappedIn(raw) : []) {
    const asked = field && askedByPick(field, selector, depth + 1);
    if (asked !== undefined) return asked;
  }
  const content = substanceOf(value);
  if (!asksAbout(selector, content)) return undefined;
  // A record, or another's text, is closed data too, unless these tests only picked it.
  const isPlainlyClosed = !content.outsiderText && !(raw instanceof PlanObject);
  const isClosed = isPlainlyClosed || value.choice.built || asksAbout(sayIn(selector, bothSets(value)), content);
  return isClosed ? labelOf(content, value.choice) : undefined;
}

/**
 * L25. The value that `selector` picked. `a = x ? n - 1 : n; b = y ? a - 2 : a` moves `n` as two writes would, so closed
 * data that an outsider picks a second time is kept.
 */
export function picked(value: Value, selector: Sources): Value {
  const chosen = value.chosenBy(selector);
  const { state } = machine.control;
  const asked = selector.outsiderText && state.isFollowed ? askedByPick(value, selector, 0) : undefined;
  if (asked === undefined) return chosen;
  return value.choice.built || asked.choice.built
    ? chosen.chosenBy(state.adjusting(selector, asked.content))
    : value.withChoice(withBuilt(chosen.choice));
}
