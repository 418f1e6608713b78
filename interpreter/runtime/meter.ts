/** Charges a plan for its work and its memory, ahead of each operation, and moves the sums into the run's budget. */
import { newNodes } from "../labels/sources.ts";
import type { Budget } from "./budget.ts";
import { Halt } from "./halt.ts";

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

const tooMuchAtOnce = (): Halt =>
  new Halt("limit-operation", `One operation needs more than ${STEPS_PER_OPERATION} steps.`);

export class Meter {
  readonly budget: Budget;
  private granted = 0;
  private fuel = 0;
  /** How many strings of each length are concatenations that V8 will copy when they are first read. */
  private readonly unread = new Map<number, number>();
  /** How many long keys of each length the plan has stored. */
  private readonly longKeys = new Map<number, number>();

  constructor(budget: Budget) {
    this.budget = budget;
    this.refuel();
  }

  /** Charges steps, and says whether it is time to settle and to read the clock. */
  runsOutAfter(steps: number): boolean {
    this.fuel -= steps;
    return this.fuel < 0;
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
    this.budget.chargeBytes(newNodes.uncharged * BYTES_PER_LABEL_NODE);
    newNodes.uncharged = 0;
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
}
