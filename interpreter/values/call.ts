import { bothSets, FROM_PLAN, type Label, labelOf } from "../labels/label.ts";
import { join, PLAN, type Sources } from "../labels/sources.ts";
import { answerToArguments } from "../labels/sums.ts";
import { machine } from "../runtime/machine.ts";
import { after, type Paused } from "../runtime/pause.ts";
import { typeError } from "./errors.ts";
import { PlanFunction } from "./opaque.ts";
import { picked } from "./updates.ts";
import { asCount, labelled, UNDEFINED, type Value } from "./value.ts";

/** Leaves a branch that `selector` chose, with the value that it gave. */
export function leaveBranch(result: Value, selector: Sources, outer: Sources): Value {
  machine.control.pc = outer;
  return result.chosenBy(selector);
}

/** L25. The same where the value is one of several that the plan offered. */
export function leavePicked(result: Value, selector: Sources, outer: Sources): Value {
  machine.control.pc = outer;
  return picked(result, selector);
}

/** L15 and L25. Call when a function can tell how many arguments it got, which this shape says. `via` chose the lists. */
export function countArguments(shape: Label, via: Sources): void {
  const { control } = machine;
  control.history.add(answerToArguments(join(via, bothSets(shape))));
  control.testCount(asCount(labelled(0, shape)), FROM_PLAN);
}

/** The same for arguments whose lists are no longer at hand. All that chose them counts, since a spread is among that. */
export function countLooseArguments(args: readonly Value[]): void {
  const selector = args.reduce((all, { choice }) => join(all, choice), PLAN);
  countArguments(labelOf(selector, PLAN), PLAN);
}

/** Which function is called is a decision: it encloses the call, and chooses its result. */
export function call(callee: Value, args: Value[], self: Value = UNDEFINED, written = "The value"): Paused<Value> {
  const selector = machine.control.decide(callee);
  const target = callee.raw;
  if (!(target instanceof PlanFunction)) throw typeError(`${written} is not a function`, callee);
  if (selector === PLAN) return target.invoke(args, self);
  const outer = machine.control.enterBranch(selector);
  const leave = self.raw === undefined ? leavePicked : leaveBranch;
  return after(target.invoke(args, self), leave, selector, outer);
}

export function construct(type: Value, args: Value[], written: string): Paused<Value> {
  const selector = machine.control.decide(type);
  const make = type.raw instanceof PlanFunction ? type.raw.construct : undefined;
  if (!make) throw typeError(`${written} is not a constructor`, type);
  return after(make(args), (instance) => instance.chosenBy(selector));
}

/** Calls a `toString`, `valueOf`, `toJSON` or the like, from the middle of an operation that cannot wait. */
export function callPinned(callee: Value, args: Value[], self?: Value): Value {
  machine.pinned++;
  // L25: such an operation may call it once for each entry, of any list that the run has looked at.
  const { sources } = machine.control.history;
  const outer = machine.control.enterLoop(sources);
  machine.control.state.goOver(labelOf(sources, PLAN));
  try {
    return call(callee, args, self) as Value;
  } finally {
    machine.pinned--;
    machine.control.state.leaveLoops(outer);
  }
}
