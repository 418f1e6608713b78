/** Where variables live while a plan runs. */
import type { Sources } from "../labels/sources.ts";
import { type Machine, type Mutable, machine } from "../runtime/machine.ts";
import { UNDEFINED, type Value } from "../values/value.ts";

/** The variables of one run of one scope. A slot is empty until its declaration has run. */
export class Env implements Mutable {
  readonly parent: Env | undefined;
  readonly slots: (Value | undefined)[];
  readonly owner: Machine = machine;
  readonly born: Sources;

  constructor(parent: Env | undefined, slots: (Value | undefined)[], born = machine.tests) {
    this.parent = parent;
    this.slots = slots;
    this.born = born;
  }

  ancestor(hops: number): Env {
    let found: Env = this;
    for (let hop = 0; hop < hops; hop++) found = found.parent as Env;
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
    return this.size === 0 ? parent : this.open(parent);
  }

  private open(parent: Env): Env {
    const slots = new Array<Value | undefined>(this.size);
    for (let index = 0; index < this.hoisted.length; index++) slots[this.hoisted[index] as number] = UNDEFINED;
    return new Env(parent, slots);
  }
}

export const NO_VARIABLES = new Frame(0, []);
