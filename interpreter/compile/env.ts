/** Where variables live while a plan runs. */
import type { Sources } from "../labels/sources.ts";
import { type Machine, type Mutable, machine } from "../runtime/machine.ts";
import { UNDEFINED, type Value } from "../values/value.ts";

const SLOTS_PER_STEP = 16;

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
    if (hops === 0) return this;
    let found = this.parent as Env;
    for (let hop = 1; hop < hops; hop++) found = found.parent as Env;
    return found;
  }
}

/** A list of empty slots. V8 makes one more quickly if it knows the length. */
export const listOf = <T>(length: number): T[] =>
  length === 1 ? new Array(1) : length === 2 ? new Array(2) : new Array(length);

/** Makes the `Env` of one scope. A scope that declares nothing has none. */
export class Frame {
  readonly size: number;
  /** The slots of `var`, which are never empty. */
  private readonly hoisted: readonly number[];
  private readonly isSimple: boolean;

  constructor(size: number, hoisted: readonly number[]) {
    this.size = size;
    this.hoisted = hoisted;
    this.isSimple = size < SLOTS_PER_STEP && hoisted.length === 0;
  }

  enter(parent: Env): Env {
    if (this.size === 0) return parent;
    return new Env(parent, this.isSimple ? listOf(this.size) : this.slots());
  }

  private slots(): Env["slots"] {
    machine.spend(Math.floor(this.size / SLOTS_PER_STEP));
    const slots: Env["slots"] = listOf(this.size);
    for (const slot of this.hoisted) slots[slot] = UNDEFINED;
    return slots;
  }
}

export const NO_VARIABLES = new Frame(0, []);
