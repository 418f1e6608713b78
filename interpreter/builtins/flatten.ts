import { machine } from "../runtime/machine.ts";
import { PlanArray, type Slot } from "../values/containers.ts";
import { deeper } from "../values/convert.ts";
import type { Flow } from "./flow.ts";

/** Appends `items`, opening nested lists `levels` deep. `concat` keeps holes, and `flat` drops them. */
export function flattenInto(
  into: Slot[],
  items: readonly Slot[],
  levels: number,
  flow: Flow,
  holes = false,
  depth = 0,
): void {
  machine.meter.spend(items.length + 1);
  for (let index = 0; index < items.length; index++) {
    const item = items[index];
    if (item === undefined && !holes) continue;
    if (item !== undefined && levels > 0) flow.chooseByType(item);
    if (levels > 0 && item?.raw instanceof PlanArray) {
      flow.append(item.raw.shape, item.choice);
      flattenInto(into, item.raw.items, levels - 1, flow, holes, deeper(depth));
    } else {
      into.push(item);
    }
  }
}
