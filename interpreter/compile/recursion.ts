/** L20. The arguments of a recursive call take the place of those of the call that it is in, as a loop's variables do. */
import { join } from "../labels/sources.ts";
import { beyond } from "../labels/walk.ts";
import { machine } from "../runtime/machine.ts";
import { replacing } from "../values/updates.ts";
import type { Value } from "../values/value.ts";

/** How many other calls may lie between the two, as when functions call each other. */
const LONGEST_CYCLE = 16;

/** Call on entering a function. Returns the arguments as it must see them. */
export function enterWith(callee: object, given: Value[]): Value[] {
  const { activeCalls, control, depth } = machine;
  let args = given;
  for (let outer = depth - 1; control.state.isFollowed && outer > 0 && outer >= depth - LONGEST_CYCLE; outer--) {
    const active = activeCalls[outer];
    if (active?.callee !== callee) continue;
    const conditions = control.conditionsSince(active.pc);
    const { state } = control;
    // L25: the first recursive call begins a loop, and each hands its arguments on to the next turn.
    if (state.loop?.callee !== callee) state.moves(control.enterLoop(beyond(conditions, active.pc), callee));
    const choice = join(conditions, state.marks.kept);
    args = given.map((value, at) =>
      value === active.args[at] ? value : replacing(active.args[at], value.chosenBy(choice)),
    );
    break;
  }
  activeCalls[depth] = { callee, args, pc: control.pc };
  return args;
}
