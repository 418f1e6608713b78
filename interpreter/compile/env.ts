/** Where variables live while a plan runs. */

import type { Loop } from "../labels/loop.ts";
import type { Sources } from "../labels/sources.ts";
import { type Machine, type Mutable, machine } from "../runtime/machine.ts";
import { UNDEFINED, type Value } from "../values/value.ts";

const SLOTS_PER_STEP = 16;

/** The variables of one run of one scope. A slot is empty until its declaration has run. */
export class Env implements Mutable {
  readonly parent: Env | undefined;
  readonly slots: (Value | undefined)[];
  readonly owner: Machine = machine;
  readonly pcAtCreation: Sources;
  readonly madeIn: Loop | undefined;

  /** A copy takes the place of its `original`. */
  constructor(parent: Env | undefined, slots: (Value | undefined)[], original?: Env) {
    this.parent = parent;
    this.slots = slots;
    this.pcAtCreation = original === undefined ? machine.control.pc : original.pcAtCreation;
    this.madeIn = original === undefined ? machine.control.state.loop : original.madeIn;
  }

  ancestor(hops: number): Env {
    if (hops === 0) return this;
    let found = this.parent as Env;
    for (let hop = 1; hop < hops; hop++) found = found.parent as Env;
    return found;
  }
}

/** Makes the `Env` of one scope. A scope that declares nothing has none. */
export class Frame {
  readonly size: number;
  /** The slots of `var`, which are never empty. */
  private readonly hoisted: readonly number[];

  constructor(size: number, hoisted: readonly number[]) {
    this.size = size;
    this.hoisted = hoisted;
  }

  enter(parent: Env): Env {
    if (this.size === 0) return parent;
    if (this.size >= SLOTS_PER_STEP) machine.meter.spend(Math.floor(this.size / SLOTS_PER_STEP));
    const slots: Env["slots"] = new Array(this.size);
    if (this.hoisted.length > 0) for (const slot of this.hoisted) slots[slot] = UNDEFINED;
    return new Env(parent, slots);
  }
}

export const NO_VARIABLES = new Frame(0, []);
