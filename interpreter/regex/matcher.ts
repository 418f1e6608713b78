/**
 * Runs a program at one place in a text, by backtracking, which gives JavaScript's order of preference.
 *
 * With a memo, each choice is tried once at each position: meeting it again means that it failed, as a success would
 * have ended the attempt. That makes the time linear in the text. Lookarounds are the exception, since the match goes
 * on after they succeed, so their successes are recorded too, with the captures that they made.
 *
 * Every step is short and all state is in fields, so the matcher can stop after any step and resume.
 */
import {
  characterAt,
  END_OF_TEXT,
  isLineBreak,
  quartersToTest,
  sameIgnoringCase,
  stepOver,
  widthOf,
} from "./characters.ts";
import type { Captured, Memo } from "./memo.ts";
import { type Instruction, ITERATION_SLOT, type Meter, NONE, Op, type Program, slotOf } from "./program.ts";
import { Frame, Stack } from "./stack.ts";

export type Outcome = "matched" | "failed" | "paused";

/** In place of an instruction's address: take up the latest open choice. */
const FAIL = -1;
/** The most characters that one step reads. */
const STRIDE = 512;

export class Matcher implements Meter {
  readonly slots: number[];
  readonly stack = new Stack();
  position = 0;
  /** Units of work done, which the owner resets. */
  work = 0;
  memo: Memo | undefined = undefined;
  private readonly program: Program;
  private readonly text: string;
  private readonly unicode: boolean;
  private next = 0;
  /** How much of the current backreference has been compared. */
  private compared = 0;
  /** While a lookaround is being closed: the last value of each slot that it changed, and which slots those are. */
  private captured: Captured | null = null;
  private readonly capturedSlots: boolean[] = [];
  private newCaptures = 0;

  constructor(program: Program, text: string) {
    this.program = program;
    this.text = text;
    this.unicode = program.unicode;
    this.slots = new Array(slotOf(program.groupCount + 1));
    this.clearSlots();
  }

  begin(position: number): void {
    this.position = position;
    this.next = 0;
    if (this.memo !== undefined) this.memo.start = position;
  }

  /** Readies the matcher for another attempt after a match. A failed attempt undoes its own changes. */
  reset(): void {
    this.clearSlots();
    this.stack.clear();
    this.memo?.forget(this.position);
  }

  private clearSlots(): void {
    for (let slot = 0; slot < this.slots.length; slot++) this.slots[slot] = NONE;
  }

  /** Goes on until the attempt ends or `work` reaches `limit`. */
  run(limit: number): Outcome {
    const { code } = this.program;
    let at = this.next;
    while (this.work < limit) {
      this.work++;
      if (at === FAIL) {
        if (!this.stack.pop()) return "failed";
        at = this.backtrack();
      } else {
        const instruction = code[at] as Instruction;
        if (instruction.op === Op.Accept) return "matched";
        at = this.execute(instruction, at);
      }
    }
    this.next = at;
    return "paused";
  }

  /** Like all the steps below, returns the address of the next instruction. */
  private execute(instruction: Instruction, at: number): number {
    const { op, value, direction } = instruction;
    switch (op) {
      case Op.Literal:
      case Op.OneOf: {
        const code = this.peek(direction);
        if (op === Op.Literal ? code !== value : !this.test(instruction, code)) return FAIL;
        this.position += direction * widthOf(code);
        return at + 1;
      }
      case Op.Run:
        return this.consumeRun(instruction, at);
      case Op.Branch:
        if (this.alreadyTried(at, this.position)) return this.recall(instruction, at, this.position);
        this.stack.push(Frame.Choice, at, this.position, 0);
        return instruction.target;
      case Op.Jump:
        return instruction.target;
      case Op.Save:
        this.store(value, this.position);
        return at + 1;
      case Op.Clear:
        return this.clear(instruction, at);
      case Op.Progress:
        return this.slots[ITERATION_SLOT] === this.position ? FAIL : at + 1;
      case Op.Edge: {
        const code = this.peek(direction);
        return code === END_OF_TEXT || (value === 1 && isLineBreak(code)) ? at + 1 : FAIL;
      }
      case Op.Boundary: {
        const isBoundary = this.test(instruction, this.peek(-1)) !== this.test(instruction, this.peek(1));
        return isBoundary === (value === 1) ? at + 1 : FAIL;
      }
      case Op.Look:
        this.stack.push(Frame.Look, at, this.position, 0);
        return at + 1;
      case Op.LookEnd:
        return this.closeLook(at);
      default:
        return this.compareCapture(instruction, at);
    }
  }

  private backtrack(): number {
    const { kind, subject, position, extra } = this.stack;
    if (kind === Frame.Undo) {
      this.slots[subject] = position;
      return FAIL;
    }
    const instruction = this.program.code[subject] as Instruction;
    this.position = position;
    switch (kind) {
      case Frame.Choice:
        if (instruction.lookEnd !== NONE && this.memo !== undefined) this.stack.push(Frame.Trail, subject, position, 0);
        return instruction.value;
      case Frame.Run:
        if (position === extra) return FAIL;
        this.position = stepOver(this.text, position, -instruction.direction, this.unicode);
        this.stack.push(Frame.Run, subject, this.position, extra);
        return subject + 1;
      case Frame.Look:
        return instruction.value === 1 ? instruction.target : FAIL;
      default:
        return FAIL;
    }
  }

  private peek(direction: number): number {
    return characterAt(this.text, this.position, direction, this.unicode);
  }

  private test({ set }: Instruction, code: number): boolean {
    this.work += quartersToTest(code) >> 2;
    return set.has(code);
  }

  private store(slot: number, value: number): void {
    this.stack.push(Frame.Undo, slot, this.slots[slot] as number, 0);
    this.slots[slot] = value;
  }

  private clear({ value, target }: Instruction, at: number): number {
    for (let slot = value; slot < target; slot++) this.store(slot, NONE);
    this.work += target - value;
    return at + 1;
  }

  /** A choice has two rows, as it can end differently while the iteration around it is still empty. */
  private rowOf(at: number, position: number): number {
    return 2 * at + (this.slots[ITERATION_SLOT] === position ? 1 : 0);
  }

  private alreadyTried(at: number, position: number): boolean {
    return (
      this.memo !== undefined && at >= this.program.memoFrom && this.memo.visit(this.rowOf(at, position), position)
    );
  }

  /** Repeats the outcome of a choice that has been tried. */
  private recall({ lookEnd }: Instruction, at: number, position: number): number {
    const captured = lookEnd === NONE ? undefined : this.memo?.success(this.rowOf(at, position), position);
    if (captured === undefined) return FAIL;
    this.replay(captured);
    return lookEnd;
  }

  private replay(captured: Captured | null): void {
    for (let entry = captured; entry !== null; entry = entry.rest) {
      this.store(entry.slot, entry.value);
      this.work++;
    }
  }

  private consumeRun(instruction: Instruction, at: number): number {
    const { set, direction } = instruction;
    const { text, unicode, position: start } = this;
    let position = start;
    let next = at;
    let quarters = 0;
    // A run that is cut short by the stride leaves `next` here, and goes on as a new run.
    for (let count = 0; count < STRIDE; count++) {
      if (this.alreadyTried(at, position)) {
        next = FAIL;
        break;
      }
      const code = characterAt(text, position, direction, unicode);
      quarters += quartersToTest(code);
      if (!set.has(code)) {
        next = at + 1;
        break;
      }
      position += direction * widthOf(code);
    }
    this.work += this.memo === undefined ? quarters >> 2 : quarters >> 1;
    this.position = position;
    this.stack.push(Frame.Run, at, position, start);
    return next === FAIL ? this.recall(instruction, at, position) : next;
  }

  /** A lookaround's body has matched. Takes its frames off the stack, one in each step, as it is never re-entered. */
  private closeLook(at: number): number {
    this.stack.pop();
    const { kind, subject, position, extra } = this.stack;
    if (kind === Frame.Look) return this.leaveLook(this.program.code[subject] as Instruction, position);
    if (kind !== Frame.Undo) {
      this.recordSuccess(subject, position, kind === Frame.Run ? extra : position);
      return at;
    }
    if (subject !== ITERATION_SLOT && this.capturedSlots[subject] !== true) {
      this.capturedSlots[subject] = true;
      this.captured = { slot: subject, value: this.slots[subject] as number, rest: this.captured };
      this.newCaptures++;
    }
    this.slots[subject] = position;
    return at;
  }

  private recordSuccess(at: number, from: number, to: number): void {
    if (this.memo === undefined || at < this.program.memoFrom) return;
    for (let position = Math.min(from, to); position <= Math.max(from, to); position++) {
      this.memo.recordSuccess(this.rowOf(at, position), position, this.captured, this.newCaptures);
      this.newCaptures = 0;
      this.work++;
    }
  }

  private leaveLook(look: Instruction, position: number): number {
    const { captured } = this;
    for (let entry = captured; entry !== null; entry = entry.rest) this.capturedSlots[entry.slot] = false;
    this.captured = null;
    this.newCaptures = 0;
    if (look.value === 1) return FAIL;
    this.replay(captured);
    this.position = position;
    return look.target;
  }

  /** Compares one character in each step. A group that has captured nothing matches the empty string. */
  private compareCapture({ value, direction }: Instruction, at: number): number {
    const start = this.slots[value] as number;
    const end = this.slots[value + 1] as number;
    const { compared, unicode } = this;
    this.compared = 0;
    if (start === NONE || end === NONE || compared >= end - start) return at + 1;
    const wanted = characterAt(this.text, direction > 0 ? start + compared : end - compared, direction, unicode);
    const found = this.peek(direction);
    if (found !== wanted) {
      if (found === END_OF_TEXT || !this.program.ignoreCase) return FAIL;
      this.work += 4;
      if (!sameIgnoringCase(wanted, found, unicode)) return FAIL;
    }
    this.position += direction * widthOf(found);
    this.compared = compared + widthOf(wanted);
    return at;
  }
}
