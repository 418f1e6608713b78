/** L4 and L5. The label rules of builtins that move labelled values about: `selects`, `answers` and `changes`. */

import { askedByPickedList } from "../labels/keys.ts";
import { asShape, bothSets, FROM_PLAN, isFromPlan, type Label, labelOf } from "../labels/label.ts";
import type { Loop } from "../labels/loop.ts";
import { asksAbout, joinContent, read } from "../labels/mixing.ts";
import { questionsBetween } from "../labels/questions.ts";
import { join, PLAN, type Sources, standInFor, withBuilt, withFlag } from "../labels/sources.ts";
import type { Write } from "../labels/state.ts";
import { SUMMED } from "../labels/summary.ts";
import { summedContent } from "../labels/sums.ts";
import { machine } from "../runtime/machine.ts";
import { isPause, type Pause, type Paused, runTask, type Task } from "../runtime/pause.ts";
import { PlanArray, PlanCollection, type Slot } from "../values/containers.ts";
import { inspect, toPrimitive } from "../values/convert.ts";
import { typeError } from "../values/errors.ts";
import { Iteration } from "../values/iterate.ts";
import { PlanFunction } from "../values/opaque.ts";
import { reshape, testKey } from "../values/properties.ts";
import { changeInPlace, cutsList, isQueueOfRecords, picked, Store } from "../values/updates.ts";
import { asCount, Heap, literal, type Primitive, type Raw, UNDEFINED, Value } from "../values/value.ts";
import { type Builtin, type Parameter, parameterAt, signature } from "./builtin.ts";

/** A choice that more decisions have added to keeps only what it says, and no longer which sources say it. */
const DECISIONS_KEPT_APART = 256;
const FIRST_FEW = 16;

/**
 * What one call of such a builtin has rested on so far. All of it is in the history, encloses any callback, and joins
 * the choice of the result. As a label, it is the shape of a container that the call makes.
 */
export class Flow implements Label {
  /** The shapes that were looked at, and the indexes and tests that were applied. */
  content: Sources = PLAN;
  choice: Sources = PLAN;
  /** What chose the receiver and the arguments. */
  via: Sources = PLAN;
  /** What was compared to reach an answer. Only a call that gives one keeps it. */
  compared: Sources | undefined;
  /** In a call that changes its receiver: what joins the choice of the values that are put in it. */
  decidedBy: Sources = PLAN;
  /** The shapes of the lists that the call has put end to end. */
  private appended: Label = FROM_PLAN;
  private decisions = 0;
  /** The program counter at the call itself. */
  readonly pc: Sources = machine.control.pc;
  readonly loop: Loop | undefined = machine.control.state.loop;

  constructor(answering: boolean) {
    this.compared = answering ? PLAN : undefined;
  }

  get selector(): Sources {
    return join(this.via, join(this.content, this.choice));
  }

  /** Takes in the shape of the container that callbacks will run over. */
  over(shape: Label): void {
    this.include(shape);
    machine.control.enterTurn(this.selector, this.pc);
    if (machine.control.state.loop !== this.loop) machine.control.state.goOver(shape);
  }

  /** Takes in a container's shape. */
  include(shape: Label): void {
    const content = read(shape.content);
    machine.control.history.add(content);
    machine.control.history.add(shape.choice);
    this.content = join(this.content, content);
    this.choice = join(this.choice, shape.choice);
  }

  /** L15. Takes in the shape of a list whose elements are put after those so far, or repeat them. `via` chose that list. */
  append({ content, choice }: Label, via: Sources): void {
    const isSpelledOut = machine.control.state.loop === this.loop;
    const sum = summedContent(this.appended, labelOf(content, join(choice, via)), isSpelledOut);
    this.appended = labelOf(sum, join(this.appended.choice, join(choice, via)));
    this.include(labelOf(sum.summed ? withFlag(content, SUMMED) : content, choice));
  }

  /** Takes in which type a value has. That does not read its text, so it steers nothing. */
  chooseByType(value: Label): void {
    this.choose(bothSets(value));
  }

  choose(selector: Sources): void {
    const { history } = machine.control;
    history.add(selector);
    const choice = this.isLong ? standInFor(this.choice, selector, history.sources) : join(this.choice, selector);
    if (choice !== this.choice) this.decisions++;
    this.choice = choice;
  }

  /** Call before each of `count` tests. If the first few were all new decisions, a long list will end in a stand-in anyway. */
  expect(index: number, count: number): void {
    if (index === FIRST_FEW && this.decisions >= FIRST_FEW && count > DECISIONS_KEPT_APART)
      this.decisions = DECISIONS_KEPT_APART;
  }

  private get isLong(): boolean {
    return this.decisions >= DECISIONS_KEPT_APART;
  }

  /** Whether it would keep no node of the next answer that it tests. */
  get forgetsAnswers(): boolean {
    return this.isLong && this.compared === undefined;
  }

  /** Whether a callback's answer is truthy. */
  test(answer: Value): boolean {
    this.weigh(answer.content, answer.choice);
    return Boolean(answer.raw);
  }

  /** Takes in the comparison of two values. Each comparison mixes its own two operands and no others. */
  compare(a: Value, b: Value, forEquality = true): void {
    const content = joinContent(a.content, b.content);
    machine.control.testAddress(a, content, forEquality);
    machine.control.testAddress(b, content, forEquality);
    machine.control.testCount(a, b);
    machine.control.testCount(b, a);
    this.weigh(content, join(join(a.choice, b.choice), questionsBetween(a, b)));
  }

  private weigh(given: Sources, choice: Sources): void {
    const content = read(given);
    if (this.compared !== undefined) this.compared = join(this.compared, content);
    this.choose(join(content, choice));
    machine.control.test(labelOf(content, choice));
  }

  /** Takes in a key or an index that is looked up in a container with this shape. */
  lookUp(key: Value, shape: Label): void {
    testKey(key, shape);
    if (key.content !== PLAN || key.choice !== PLAN || shape.content.summed)
      this.choose(machine.control.lookUp.of(key, shape));
  }

  /** An integer argument, as the list methods convert it. */
  integer(argument: Value | undefined, absent: number): number {
    if (argument?.raw === undefined) return absent;
    const primitive = toPrimitive(argument, "number");
    this.lookUp(primitive, this);
    inspect(primitive.raw);
    if (typeof primitive.raw === "bigint") throw typeError("Cannot convert a BigInt value to a number", primitive);
    return Math.trunc(Number(primitive.raw)) || 0;
  }

  /** All the elements of an iterable argument. */
  elements(source: Value): Value[] {
    const iteration = new Iteration(source);
    const items = iteration.rest();
    this.over(iteration.shape);
    return items;
  }

  /** The same, one at a time, for a builtin that does something between them. */
  *each(source: Value): Generator<Value> {
    const iteration = new Iteration(source);
    for (;;) {
      const item = iteration.take();
      this.over(iteration.shape);
      if (item === undefined) return;
      machine.meter.spend(1);
      yield item;
    }
  }

  callback(argument: Value | undefined): Value<PlanFunction> {
    if (machine.control.state.loop === this.loop) machine.control.state.enterLoop();
    machine.control.history.add(this.selector);
    machine.control.state.goOver(this);
    if (argument?.raw instanceof PlanFunction) return argument as Value<PlanFunction>;
    const shown = argument?.raw instanceof Heap ? `#<${argument.raw.kind}>` : argument?.raw;
    throw typeError("The callback is not a function", argument, `${shown} is not a function`);
  }

  /** A new list, whose shape is all that the call has rested on. */
  list(items: Slot[]): Value<PlanArray> {
    const { state } = machine.control;
    if (state.loop !== this.loop && state.loop?.tabulates) this.choose(state.marks.kept);
    const list = new PlanArray(items, asShape(this));
    list.madeIn = this.loop;
    return literal(list);
  }

  /** Call before changing a container. Returns what joins the choice of the values that are put in it. */
  change(target: Heap, write: Write = { site: machine.line }): Sources {
    if (target.frozen) throw typeError("Cannot change a frozen value", labelOf(PLAN, this.selector));
    return machine.writeTo(target, this.via, write, this.pc);
  }

  /** L20. Call before a change that moves a container's entries or takes some out. */
  disturb(container: Heap): void {
    this.choose(changeInPlace(container.shape, this.decidedBy));
    this.choose(machine.control.state.cutting(container.shape));
  }

  /** L25. Call before making a shorter copy of a list, at these places. That computes on its length. */
  cutting(list: PlanArray, ...places: (Value | undefined)[]): PlanArray {
    const { content } = list.shape;
    const isPicked = places.some((place) => place !== undefined && asksAbout(place.choice, content));
    this.choose(machine.control.state.computingOn(labelOf(content, isPicked ? withBuilt(this.via) : this.via)));
    this.choose(machine.control.state.cutting(labelOf(content, this.via)));
    return list;
  }

  /** L25. The same where a callback's answers say which entries stay. Returns `take`, with a watch for an outsider's pick. */
  sifting<Result>(take: (answer: Value, entry: Value) => Result): typeof take {
    const { state } = machine.control;
    const list = labelOf(this.content, this.selector);
    if (list.choice.built) this.choose(state.computingOn(list));
    this.choose(state.cutting(list));
    return (answer, entry) => {
      if (state.isFollowed && !this.choice.built && !this.isLong && cutsList(list, answer, entry))
        this.choose(withBuilt(bothSets(answer)));
      return take(answer, entry);
    };
  }

  /** A value with the label that it must have in the receiver. */
  stored(value: Value): Value {
    return value.chosenBy(this.decidedBy);
  }
}

type Outcome<T> = T | Task<T>;
/** `self` is what the table's kind says, and absent for a function that is no method. */
type Body<Self, Result> = (flow: Flow, self: Self, args: Value[], receiver: Value) => Outcome<Result>;

const isTask = (outcome: unknown): outcome is Task<unknown> =>
  typeof outcome === "object" && outcome !== null && !(outcome instanceof Value);

type FlowRule = "selects" | "answers" | "changes";

export class Flowing<Self, Result> implements Builtin {
  readonly rule: FlowRule;
  readonly parameters: readonly Parameter[];
  readonly variadic: boolean;
  private readonly body: Body<Self, Result>;
  /** Keys and values are only compared and moved. Anything else may be called, if only to convert it. */
  private readonly callsBack: boolean;
  /** It changes its receiver only by adding entries at the end. */
  private readonly appends: boolean;
  /** It looks for one key, as `has`, `includes` and `set` do. */
  private readonly isKeyed: boolean;

  constructor(rule: FlowRule, takes: string, body: Body<Self, Result>, appends = false) {
    this.rule = rule;
    this.appends = appends;
    ({ parameters: this.parameters, variadic: this.variadic } = signature(takes));
    this.body = body;
    this.isKeyed = this.parameters[0] === "key";
    this.callsBack = this.parameters.length === 0 || this.parameters.some((each) => each !== "key" && each !== "value");
  }

  run(self: Value, args: Value[]): Paused<Value> {
    const { raw } = self;
    const flow = new Flow(this.rule === "answers");
    flow.via = machine.control.decide(self);
    for (let index = 0; index < args.length; index++) {
      const parameter = parameterAt(this, index);
      if (parameter !== undefined && parameter !== "value")
        flow.via = join(flow.via, machine.control.decide(args[index] as Value));
    }
    const isHeap = typeof raw === "object" && raw !== null;
    if (isHeap) flow.include(raw.shape);
    if (isHeap && self.choice.outsiderText)
      for (const each of args) flow.choose(askedByPickedList(raw.shape, self.choice, each));
    if (isHeap && !this.appends) {
      const growing = machine.control.state.reading(raw, this.isKeyed);
      flow.via = join(flow.via, growing);
      machine.control.test(growing === PLAN ? flow : labelOf(flow.content, join(flow.choice, growing)));
    }
    if (this.callsBack || !isHeap) machine.control.enterBranch(flow.selector);
    if (this.rule === "changes") flow.decidedBy = flow.change(raw as Heap, this.writeOf(flow, raw as Heap, args));
    if (this.rule === "changes" && raw instanceof PlanArray) flow.disturb(raw);
    const outcome = this.body(flow, raw as Self, args, self);
    const result = isTask(outcome) ? runTask(outcome as Task<Result>) : (outcome as Result);
    return isPause(result) ? this.finishAfter(result, flow, raw) : this.finish(result, flow, raw);
  }

  /** L25. `set` stores one value. To take the next of a queue of records, as `shift` does, stores none. */
  private writeOf(flow: Flow, target: Heap, args: readonly Value[]): Write {
    const site = machine.line;
    if (target instanceof PlanCollection && this.parameters[1] === "value")
      return new Store(site, args[1] ?? UNDEFINED, target.entries.get(args[0]?.raw)?.value);
    const files = args.length === 0 && isQueueOfRecords(target.shape, flow.selector, flow.pc);
    return { site, appends: this.appends, files };
  }

  private finishAfter(wait: Pause, flow: Flow, receiver: Raw): Pause {
    return wait.andThen((result: Result) => this.finish(result, flow, receiver));
  }

  private finish(result: Result, flow: Flow, receiver: Raw): Value {
    machine.control.pc = flow.pc;
    machine.control.state.leaveLoops(flow.loop);
    if (flow.compared !== undefined) {
      const answer = new Value(result as Primitive, join(flow.content, flow.compared), join(flow.via, flow.choice));
      return typeof result === "number" ? asCount(answer) : answer;
    }
    // L25: to `find`, `filter` or `sort` among options that the plan spells out is to pick one.
    const picks = flow.choice.outsiderText && receiver instanceof PlanArray && isFromPlan(receiver.shape);
    const selector = picks ? join(flow.selector, picked(literal(receiver), flow.choice).choice) : flow.selector;
    if (this.rule === "changes") reshape(receiver as Heap, join(flow.decidedBy, flow.choice), flow.content);
    return (result === undefined ? UNDEFINED : (result as Value)).chosenBy(selector);
  }
}

/** Picks elements, or puts them in a new container. */
export const selects = <Self>(takes: string, body: Body<Self, Value | undefined>): Builtin =>
  new Flowing("selects", takes, body);

/** Answers a question about a container. */
export const answers = <Self>(takes: string, body: Body<Self, Primitive>): Builtin =>
  new Flowing("answers", takes, body);

/** Changes its receiver. Whatever it puts there must go through `flow.stored`. */
export const changes = <Self extends Heap>(takes: string, body: Body<Self, Value | undefined>): Builtin =>
  new Flowing("changes", takes, body);

/** Changes its receiver only by adding entries at the end. */
export const appends = <Self extends Heap>(takes: string, body: Body<Self, Value | undefined>): Builtin =>
  new Flowing("changes", takes, body, true);
