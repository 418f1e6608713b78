/** Builtins that read every field of a value first wait for the deferred texts in it, all at once. */
import { machine } from "../runtime/machine.ts";
import { after, type Paused, runTask, type Task } from "../runtime/pause.ts";
import { PlanArray, PlanObject, type Slot } from "../values/containers.ts";
import { DeferredValue, isUnloaded, waitFor } from "../values/deferred.ts";
import { Heap, type Value } from "../values/value.ts";
import type { Builtin } from "./builtin.ts";

/** Whether to look only at an object's own fields, or at all that is nested in it. */
type Reach = "fields" | "everything";

function partsOf(container: Heap): readonly Slot[] {
  if (container instanceof PlanArray) return container.items;
  return container instanceof PlanObject ? container.keys().map((key) => container.get(key)) : [];
}

/** It takes the same steps whether or not the texts are there, so a replay is charged as the run was. */
function* loadTextsIn(values: readonly Value[], reach: Reach): Task<void> {
  const unloaded: DeferredValue[] = [];
  const containers = new Set<Heap>();
  function visit(value: Slot, enter: boolean): void {
    if (value instanceof DeferredValue) {
      if (isUnloaded(value)) unloaded.push(value);
    } else if (enter && value?.raw instanceof Heap) containers.add(value.raw);
  }
  for (const value of values) visit(value, true);
  for (const container of containers) {
    const parts = partsOf(container);
    for (const part of parts) visit(part, reach === "everything");
    const turn = machine.tick(1 + parts.length);
    if (turn !== undefined) yield turn;
  }
  yield waitFor(unloaded);
}

export const afterLoading = (values: readonly Value[], reach: Reach, work: () => Paused<Value>): Paused<Value> =>
  machine.session.hasDeferredTexts ? after(runTask(loadTextsIn(values, reach)), work) : work();

export const reading = (reach: Reach, builtin: Builtin): Builtin => ({
  rule: builtin.rule,
  parameters: builtin.parameters,
  variadic: builtin.variadic,
  run: (self, args, name) => afterLoading(args, reach, () => builtin.run(self, args, name)),
});
