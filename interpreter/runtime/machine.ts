import type { History } from "../labels/history.ts";
import { type Label, selectorOf } from "../labels/label.ts";
import { join, meter, read, type Sources } from "../labels/sources.ts";
import type { Pattern } from "../regex/index.ts";
import type { Value } from "../values/value.ts";
import type { Budget } from "./budget.ts";
import { Abandoned, Halt } from "./halt.ts";
import { type Pause, pauseUntil } from "./pause.ts";
import type { Session } from "./session.ts";

/** A step is about 50 ns of work. The clock is read once in this many. */
const STEPS_PER_CHECK = 10_000;
/** Work that cannot be interrupted, such as one builtin, is refused past this many steps. */
const STEPS_PER_OPERATION = 2_000_000;
const CHARACTERS_PER_STEP = 32;
const BYTES_PER_LABEL_NODE = 32;
const BYTES_PER_SLOT = 32;
/** Shorter strings cost too little to copy for it to matter whether V8 has done so yet. */
const LONG_STRING = 1024;
const LONG_KEY = 16_384;
/** One such character makes V8 keep a whole string at two bytes for each. */
const TWO_BYTES = /[\u0100-\uffff]/;
const CALLS_ON_STACK = 20;

const tooMuchAtOnce = (): Halt =>
  new Halt("limit-operation", `One operation needs more than ${STEPS_PER_OPERATION} steps.`);

/** Anything that a plan can change: a scope or a heap value. */
export interface Mutable {
  readonly owner: Machine | undefined;
  /** The tests that enclosed its creation. */
  readonly born: Sources;
}

/** The state of one line of execution: the run itself, or a scout that runs a `map` callback ahead of its turn. */
export class Machine {
  readonly session: Session;
  readonly budget: Budget;
  readonly history: History;
  readonly strict: boolean;
  readonly scouting: boolean;
  /** What every open branch and loop has tested. */
  tests: Sources;
  line = 1;
  depth = 0;
  /** The calls up to this depth have left the host's stack, and wait as frames of a pause. */
  private floor = 0;
  /** Above zero while a builtin has called the plan back and has no way to wait. */
  pinned = 0;
  /** The `map` callback that is running, if it may run ahead, and how many host calls and maps it has begun. */
  position = { path: "", count: 0 };
  /** The patterns whose compilation has been charged for. */
  readonly patterns = new Map<string, Pattern>();
  /** While it is not running: the label nodes that it has made and not yet been charged for. */
  nodes = 0;

  private granted = 0;
  private fuel = 0;
  /** How many strings of each length are concatenations that V8 will copy when they are first read. */
  private readonly unread = new Map<number, number>();
  /** How many long keys of each length the plan has stored. */
  private readonly longKeys = new Map<number, number>();

  constructor(session: Session, budget: Budget, history: History, tests: Sources, scouting: boolean) {
    this.session = session;
    this.budget = budget;
    this.history = history;
    this.strict = session.options.strict;
    this.tests = tests;
    this.scouting = scouting;
    this.refuel();
  }

  /** What decides that a call made now happens. */
  get context(): Sources {
    return this.strict ? this.history.sources : this.tests;
  }

  /** Records that the path taken rests on this value, and returns what that is. */
  decide(value: Value): Sources {
    return this.restOn(value.content, value.choice);
  }

  /** The same for any other label. It is apart so that `decide` sees one class only, which V8 reads far more quickly. */
  decideOn(label: Label): Sources {
    return this.restOn(label.content, label.choice);
  }

  private restOn(content: Sources, choice: Sources): Sources {
    const selector = selectorOf(content, choice);
    this.history.add(selector);
    return selector;
  }

  /** As `decide`, for a caller that has no use for the union. */
  note(value: Value): void {
    this.history.add(read(value.content));
    this.history.add(value.choice);
  }

  /** Adds a test for as long as a branch runs. Returns the tests to put back afterwards. */
  enterBranch(selector: Sources): Sources {
    const outer = this.tests;
    this.tests = join(outer, selector);
    return outer;
  }

  /** Call before any change. Returns the choice of what is written: in STRICT, with the tests that the target outlives. */
  writeTo(target: Mutable, choice: Sources, tests = this.tests): Sources {
    if (this.scouting && target.owner !== this) throw new Abandoned();
    return this.strict && tests !== target.born ? join(choice, tests) : choice;
  }

  /** Counts a call of one of the plan's functions. A deep recursion pauses now and then, which empties the host's stack. */
  enterFunction(): Pause | undefined {
    if (this.depth < this.floor) this.floor = this.depth;
    if (++this.depth > this.budget.limits.callDepth) throw this.budget.tooDeep();
    if (this.depth - this.floor <= CALLS_ON_STACK || this.pinned > 0) return undefined;
    this.floor = this.depth;
    this.spend(CALLS_ON_STACK);
    return pauseUntil(Promise.resolve(), false);
  }

  /** Charges steps at a point where the plan can wait, and returns a pause if its time slice is over. */
  tick(steps: number): Pause | undefined {
    this.fuel -= steps;
    return this.fuel < 0 ? this.checkpoint() : undefined;
  }

  /** Charges steps ahead of work that cannot be interrupted. */
  spend(steps: number): void {
    this.fuel -= steps;
    this.permit(0);
  }

  /** Refuses work that is cheap as a rule, if at its worst it would take too long to go uninterrupted. */
  permit(worstSteps: number): void {
    if (this.fuel - worstSteps < -STEPS_PER_OPERATION) throw tooMuchAtOnce();
  }

  /** Charges for making this many elements, properties or entries. */
  allocateSlots(count: number): void {
    this.budget.chargeBytes(count * BYTES_PER_SLOT);
    this.spend(count);
  }

  /** Charges for making a string of this length. */
  allocateText(length: number): void {
    this.budget.chargeBytes(length);
    this.scan(length);
  }

  /** Charges for looking at this many characters. */
  scan(length: number): void {
    this.spend(Math.floor(length / CHARACTERS_PER_STEP));
  }

  /** Charges for `a + b`, which V8 does not copy, so that a string that grows in a loop costs its final length. */
  concatenate(a: string, b: string): string {
    const length = a.length + b.length;
    this.budget.chargeBytes(Math.min(a.length, b.length) + 8);
    if (length >= LONG_STRING) {
      if (length > this.budget.limits.valueBytes) throw this.budget.outOfMemory();
      this.unread.set(length, (this.unread.get(length) ?? 0) + 1);
    }
    return a + b;
  }

  /** Charges for looking at all of a text. */
  readAll(text: string): void {
    this.touch(text);
    this.scan(text.length);
  }

  /** Charges for the copy that V8 makes when a concatenation is first read. Strings are told apart by length alone. */
  touch(text: string): void {
    if (text.length >= LONG_STRING) this.touchLong(text);
  }

  private touchLong(text: string): void {
    const copies = this.unread.get(text.length) ?? 0;
    if (copies === 0) return;
    this.unread.set(text.length, copies - 1);
    // Most such copies are garbage at once, so they count for a quarter.
    this.budget.chargeBytes(text.length >> 2);
    // The host must allow for their being kept. It counts two bytes for each, so this makes up the whole.
    this.budget.unreportedBytes += text.length >> 2;
    this.scan(text.length);
    if (!TWO_BYTES.test(text)) return;
    this.budget.chargeBytes(text.length >> 2);
    this.budget.unreportedBytes += text.length >> 2;
  }

  /** Charges for finding a key in a table. V8 hashes a long one by its length, and so compares it with all its like. */
  lookFor(key: unknown, adds = false): void {
    if (typeof key !== "string" || key.length < LONG_KEY) return;
    const alike = this.longKeys.get(key.length) ?? 0;
    if (adds) this.longKeys.set(key.length, alike + 1);
    this.scan(key.length * alike);
  }

  /** Moves what has been used since the last time into the budget. */
  settle(): void {
    this.budget.chargeSteps(this.granted - this.fuel);
    this.budget.chargeBytes(meter.nodes * BYTES_PER_LABEL_NODE);
    meter.nodes = 0;
    this.refuel();
  }

  /** Makes the next `tick` read the clock. */
  drain(): void {
    this.granted -= this.fuel;
    this.fuel = 0;
  }

  private refuel(): void {
    this.granted = Math.min(STEPS_PER_CHECK, this.budget.limits.steps - this.budget.steps);
    this.fuel = this.granted;
  }

  private checkpoint(): Pause | undefined {
    if (this.pinned > 0) {
      this.permit(0);
      return undefined;
    }
    this.settle();
    if (this.budget.millisecondsLeft < 0) throw this.budget.outOfTime();
    const turn = this.session.waitForTurn(this.budget);
    return turn && pauseUntil(turn, false);
  }
}

/** The machine whose code is running. Code runs without interruption between pauses, so there is only ever one. */
export let machine: Machine;

/** Runs synchronous work as this machine, and keeps no reference to it afterwards. */
export function runAs<T>(current: Machine, work: () => T): T {
  const outer = machine;
  machine = current;
  meter.nodes = current.nodes;
  try {
    return work();
  } finally {
    current.nodes = meter.nodes;
    machine = outer;
  }
}
