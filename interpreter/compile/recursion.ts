/** L20. The arguments of a recursive call take the place of those of the call that it is in, as a loop's variables do. */
import { join, PLAN } from "../labels/sources.ts";
import { beyond } from "../labels/walk.ts";
import { machine } from "../runtime/machine.ts";
import { replacing } from "../values/updates.ts";
import { inLoop, type Value } from "../values/value.ts";

/** How many other calls may lie between the two, as when functions call each other. */
const LONGEST_CYCLE = 16;

/** Call on entering a function. Returns the arguments as it must see them. */
export function enterWith(callee: object, given: Value[]): Value[] {
  const { activeCalls, control, depth } = machine;
  let args = given;
  for (let outer = depth - 1; control.pc !== PLAN && outer > 0 && outer >= depth - LONGEST_CYCLE; outer--) {
    const active = activeCalls[outer];
    if (active?.callee !== callee) continue;
    const conditions = control.conditionsSince(active.pc);
    control.enterLoop(beyond(conditions, active.pc));
    const choice = join(conditions, control.leftForLaterTurns(active.pc));
    args = given.map((value, at) =>
      value === active.args[at] ? value : replacing(active.args[at], inLoop(value).chosenBy(choice)),
    );
    break;
  }
  activeCalls[depth] = { callee, args, pc: control.pc };
  return args;
}
