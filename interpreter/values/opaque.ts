/** Heap values that a plan cannot look inside. `shape` labels all of their state. */

import type { z } from "zod";
import type { JsonSchema } from "../json.ts";
import { FROM_PLAN, type Label } from "../labels/label.ts";
import type { Pattern } from "../regex/index.ts";
import { machine } from "../runtime/machine.ts";
import type { Paused } from "../runtime/pause.ts";
import { Heap, type Kind, type Raw, type Value } from "./value.ts";

export abstract class Opaque extends Heap {
  shape: Label = FROM_PLAN;
  constructor(slots = 3) {
    super();
    machine.meter.allocateSlots(slots);
  }
}

export class PlanDate extends Opaque {
  readonly kind: Kind = "Date";
  time: number;

  constructor(time: number) {
    super();
    this.time = time;
  }
}

export class PlanRegExp extends Opaque {
  readonly kind: Kind = "RegExp";
  readonly pattern: Pattern;
  lastIndex = 0;

  constructor(pattern: Pattern) {
    super();
    this.pattern = pattern;
  }
}

export class PlanFormatter extends Opaque {
  readonly kind: Kind = "Formatter";
  readonly native: object;

  constructor(native: object) {
    // ICU keeps tens of kilobytes for each.
    super(500);
    this.native = native;
  }
}

export class PlanUrl extends Opaque {
  readonly kind: Kind = "URL";
  readonly native: URL;
  /** Its `searchParams`. A change to either gives both the same label. */
  query: PlanQuery | undefined = undefined;

  constructor(native: URL) {
    super(10 + (native.href.length >> 4));
    this.native = native;
  }

  /** The work of parsing. Encoding a host's name is quadratic in its length. */
  static stepsFor({ length }: string): number {
    return 40 + length + Math.floor(length ** 2 / 200);
  }
}

export class PlanQuery extends Opaque {
  readonly kind: Kind = "URLSearchParams";
  readonly native: URLSearchParams;
  readonly url: PlanUrl | undefined;

  constructor(native: URLSearchParams, url?: PlanUrl) {
    super();
    this.native = native;
    this.url = url;
  }

  /** Charges for work that may go over all of it, and add this many characters. */
  charge(added = 0): void {
    machine.meter.allocateSlots(added);
    machine.meter.spend(this.native.size * 4 + this.native.toString().length * 2);
  }
}

export class PlanSchema extends Opaque {
  readonly kind: Kind = "Schema";
  /** For the fields that a plan takes out of an object's schema. */
  static readonly sizes = new WeakMap<z.ZodType, number>();
  readonly zod: z.ZodType;
  /** Its nodes, counting a shared one each time that it occurs. */
  readonly size: number;
  json: JsonSchema | undefined = undefined;

  constructor(zod: z.ZodType, size: number) {
    super(100);
    this.zod = zod;
    this.size = size;
    PlanSchema.sizes.set(zod, size);
  }
}

/** Always settled, since calling an `async` function finishes it. */
export class PlanPromise extends Heap {
  shape: Label = FROM_PLAN;
  readonly kind: Kind = "Promise";
  readonly outcome: Value;
  readonly rejected: boolean;
  readonly line: number;

  constructor(outcome: Value, rejected: boolean, line = machine.line) {
    super();
    this.outcome = outcome;
    this.rejected = rejected;
    this.line = line;
    machine.meter.allocateSlots(3);
    if (rejected && !machine.scouting) machine.session.unhandled.add(this);
  }
}

/** A function or a namespace. Plans cannot give these properties, so every run shares the built-in ones. */
export abstract class Fixed extends Heap {
  shape: Label = FROM_PLAN;
  abstract readonly name: string;
  members: ReadonlyMap<string, Value> | undefined = undefined;
}

export class Namespace extends Fixed {
  readonly kind: Kind = "Namespace";
  readonly name: string;

  constructor(name: string) {
    super();
    this.name = name;
  }
}

/** V8 refuses more than about this many. */
export const MOST_ARGUMENTS = 120_000;

export abstract class PlanFunction extends Fixed {
  readonly kind: Kind = "Function";
  abstract readonly length: number;
  abstract readonly text: string;
  construct: ((args: Value[]) => Paused<Value>) | undefined = undefined;
  /** What `instanceof` asks. */
  recognises: ((raw: Raw) => boolean) | undefined = undefined;

  /** It may keep `args`, and change it. */
  abstract invoke(args: Value[], self: Value): Paused<Value>;

  /** How many arguments it can see. A caller need not make the others. */
  get reach(): number {
    return MOST_ARGUMENTS;
  }

  /** Whether it waits for the host and seems to change nothing, so that `map` may run it ahead of its turn. */
  get mayRunAhead(): boolean {
    return false;
  }
}
