/** `Object`, the methods that every value has, and those of functions. */
import { Operands } from "../labels/operands.ts";
import { unsupported } from "../runtime/halt.ts";
import { machine } from "../runtime/machine.ts";
import type { Paused } from "../runtime/pause.ts";
import { call, countArguments, countLooseArguments } from "../values/call.ts";
import { PlanArray, PlanObject } from "../values/containers.ts";
import { toText } from "../values/convert.ts";
import { typeError } from "../values/errors.ts";
import { pairOf } from "../values/iterate.ts";
import { PlanFunction } from "../values/opaque.ts";
import { applyBinary } from "../values/operators.ts";
import { copyProperties, define, hasOwn, ownEntries, reshape, setProperty, toKey } from "../values/properties.ts";
import { Heap, isNullish, labelled, literal, UNDEFINED, type Value } from "../values/value.ts";
import { arrayLike } from "./array.ts";
import { type Builtin, builtinType, special, type Table } from "./builtin.ts";
import { groups, pairsIn } from "./collections.ts";
import { type Flow, selects } from "./flow.ts";
import { reading } from "./loading.ts";
import { getMember } from "./members.ts";

function requireObject(value: Value): Value {
  if (isNullish(value.raw)) throw typeError("Cannot convert undefined or null to object", value);
  return value;
}

const listing = (pick: (key: Value<string>, value: Value) => Value): Builtin =>
  selects("object", (flow, _self, [source = UNDEFINED]) => {
    const { entries, shape } = ownEntries(requireObject(source));
    flow.include(shape);
    return flow.list(entries.map(({ key, value }) => pick(key, value)));
  });

function objectOf(flow: Flow, pairs: Iterable<[Value, Value]>): Value {
  const object = new PlanObject();
  for (const [key, value] of pairs) {
    machine.meter.spend(12);
    define(object, toKey(key).chosenBy(flow.selector), value);
  }
  reshape(object, flow.choice, flow.content);
  return literal(object);
}

function assign(flow: Flow, _self: undefined, [target = UNDEFINED, ...sources]: Value[]): Value {
  const { raw } = requireObject(target);
  if (!(raw instanceof Heap)) throw unsupported("make an object of a primitive");
  for (const source of sources) {
    if (raw instanceof PlanObject) {
      copyProperties(raw, source, flow.change(raw));
      continue;
    }
    const { entries, shape } = ownEntries(source);
    flow.include(shape);
    for (const { key, value } of entries) setProperty(target.chosenBy(flow.selector), key, value);
  }
  return target;
}

export const ObjectType = builtinType("Object", {
  constructed: selects("", () => literal(new PlanObject())),
  recognises: (raw) => raw instanceof Heap,
  functions: {
    keys: listing((key) => key),
    values: reading(
      "fields",
      listing((_key, value) => value),
    ),
    entries: reading("fields", listing(pairOf)),
    assign: selects("...object", assign),
    fromEntries: selects("list", (flow, _self, [source = UNDEFINED]) => objectOf(flow, pairsIn(flow, source))),
    groupBy: selects("list callback", function* (flow, _self, args) {
      const grouped = yield* groups(flow, args, (answer) => toText(answer));
      return objectOf(
        flow,
        Array.from(grouped.entries.values(), ({ key, value }): [Value, Value] => [key, value]),
      );
    }),
    hasOwn: special("object key", (_self, [target = UNDEFINED, key = UNDEFINED]) => hasOwn(target, toKey(key))),
    is: special("any any", (_self, [a = UNDEFINED, b = UNDEFINED]) =>
      labelled(Object.is(a.raw, b.raw), applyBinary("===", a, b)),
    ),
    create: selects("object", (_flow, _self, [prototype = UNDEFINED]) => {
      if (prototype.raw !== null) throw unsupported("use prototypes, so `Object.create` takes only `null`");
      return literal(new PlanObject());
    }),
    freeze: selects("object", (flow, _self, [target = UNDEFINED]) => {
      const { raw } = target;
      if ((raw instanceof PlanObject || raw instanceof PlanArray) && !raw.frozen) {
        reshape(raw, flow.change(raw));
        raw.frozen = true;
      }
      return target;
    }),
    isFrozen: selects("object", (flow, _self, [{ raw } = UNDEFINED]) => {
      if (raw instanceof Heap) flow.include(raw.shape);
      return literal(!(raw instanceof Heap) || raw.frozen);
    }),
  },
});

export const universalMethods: Table = {
  hasOwnProperty: special("key", (self, [key = UNDEFINED]) => hasOwn(self, toKey(key))),
  toString: special("", (self) => {
    const text = toText(self);
    return labelled(text.raw, new Operands().add(text).read());
  }),
  toLocaleString: special("", (self) => call(getMember(self, literal("toString")), [], self)),
  valueOf: selects("", (_flow, _self, _args, receiver) => receiver),
};

class BoundFunction extends PlanFunction {
  readonly name = "bound";
  readonly length = 0;
  readonly text = "function () { [native code] }";
  private readonly target: Value;
  private readonly self: Value;
  private readonly leading: Value[];

  constructor(target: Value, self: Value, leading: Value[]) {
    super();
    this.target = target;
    this.self = self;
    this.leading = leading;
    machine.meter.allocateSlots(leading.length + 3);
  }

  invoke(args: Value[]): Paused<Value> {
    machine.meter.spend(this.leading.length + args.length);
    const all = [...this.leading, ...args];
    if (this.leading.length > 0 && args.length > 0) countLooseArguments(all);
    return call(this.target, all, this.self);
  }
}

/** A method as a value of its own, for the few that JavaScript binds by itself. */
export const bound = (method: Value, self: Value): Value => literal(new BoundFunction(method, self, []));

export const functionMethods: Table = {
  call: special("...value", (target, [self, ...args]) => call(target, args, self)),
  apply: selects("value list", function* (flow, _function, [self, list = UNDEFINED], target) {
    if (!isNullish(list.raw) && !(list.raw instanceof Heap)) {
      throw typeError("CreateListFromArrayLike called on non-object", list);
    }
    const args = isNullish(list.raw) ? [] : arrayLike(flow, list);
    countArguments(flow, flow.via);
    return yield call(
      target,
      args.map((argument) => argument.chosenBy(flow.selector)),
      self,
    );
  }),
  bind: selects("...value", (_flow, _function, [self = UNDEFINED, ...leading], target) =>
    literal(new BoundFunction(target, self, leading)),
  ),
};
