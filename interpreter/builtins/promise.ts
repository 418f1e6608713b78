/** Promises. Calling an `async` function finishes it, so each promise is settled from the start. */
import { newUnfailed } from "../labels/control-flow.ts";
import { bothSets } from "../labels/label.ts";
import { PLAN } from "../labels/sources.ts";
import { Abandoned, unsupported } from "../runtime/halt.ts";
import { machine } from "../runtime/machine.ts";
import { after, type Paused, runTask, type Task } from "../runtime/pause.ts";
import { call } from "../values/call.ts";
import { type PlanError, PlanObject } from "../values/containers.ts";
import { planError, Thrown } from "../values/errors.ts";
import { PlanFunction, PlanPromise } from "../values/opaque.ts";
import { literal, UNDEFINED, type Value } from "../values/value.ts";
import { type Builtin, BuiltinFunction, builtinType, special, type Table } from "./builtin.ts";
import { type Flow, selects } from "./flow.ts";

function lookAt(promise: PlanPromise): PlanPromise {
  if (!machine.scouting) machine.session.unhandled.delete(promise);
  return promise;
}

/** `await`. No tool returns a promise, so whether a value is one rests only on decisions that the history holds. */
export function awaited(value: Value): Value {
  if (!(value.raw instanceof PlanPromise)) return value;
  const { outcome, rejected, line } = lookAt(value.raw);
  const result = outcome.chosenBy(bothSets(value));
  if (rejected) throw new Thrown(result, line);
  return result;
}

const [FULFILLED, REJECTED] = [literal("fulfilled"), literal("rejected")];

/** L26. A word of the plan's that a promise gives tells that nothing failed. */
const withoutFailure = (value: Value): Value =>
  value.content === PLAN && typeof value.raw !== "object" && value.raw !== undefined && machine.control.state.isFollowed
    ? value.chosenBy(newUnfailed())
    : value;

function* settling(work: () => Paused<Value>): Task<Value<PlanPromise>> {
  const [{ pc }, { loop }, depth] = [machine.control, machine.control.state, machine.depth];
  try {
    machine.control.enterAttempt();
    const outcome = awaited(yield work());
    machine.control.pc = pc;
    return literal(new PlanPromise(withoutFailure(outcome), false));
  } catch (error) {
    if (!(error instanceof Thrown)) throw error;
    machine.control.recover(pc, loop, error.value.choice);
    machine.depth = depth;
    const rejected = literal(new PlanPromise(error.value, true, error.line));
    return machine.control.strict ? rejected.chosenBy(error.value.choice) : rejected;
  }
}

/** The promise of what `work` returns or throws. */
export const promiseOf = (work: () => Paused<Value>): Paused<Value> => runTask(settling(work));

function react(promise: PlanPromise, onValue: Value | undefined, onError: Value | undefined): Task<Value> {
  const handler = lookAt(promise).rejected ? onError : onValue;
  return settling(() => (handler?.raw instanceof PlanFunction ? call(handler, [promise.outcome]) : literal(promise)));
}

export const promiseMethods: Table = {
  // biome-ignore lint/suspicious/noThenProperty: this table is never awaited.
  then: selects("callback callback", (_flow, promise: PlanPromise, [onValue, onError]) =>
    react(promise, onValue, onError),
  ),
  catch: selects("callback", (_flow, promise: PlanPromise, [onError]) => react(promise, undefined, onError)),
  finally: selects("callback", function* (_flow, promise: PlanPromise, [action], receiver) {
    if (!(action?.raw instanceof PlanFunction)) return receiver;
    const done = yield* settling(() => call(action, []));
    if (!done.raw.rejected) return receiver;
    lookAt(promise);
    return done;
  }),
};

const isRejected = ({ raw }: Value): boolean => raw instanceof PlanPromise && raw.rejected;

function report(member: Value): Value {
  const outcome = member.raw instanceof PlanPromise ? member.raw.outcome.chosenBy(bothSets(member)) : member;
  machine.meter.spend(32);
  const entry = new PlanObject();
  entry.put("status", (isRejected(member) ? REJECTED : withoutFailure(FULFILLED)).chosenBy(member.choice));
  entry.put(isRejected(member) ? "reason" : "value", outcome);
  return literal(entry);
}

const combining = (combine: (members: Value[], flow: Flow) => Value): Builtin =>
  selects("list", (flow, _self, [source = UNDEFINED]) =>
    settling(() => {
      const members = flow.elements(source);
      for (const { raw } of members) {
        if (raw instanceof PlanPromise) lookAt(raw);
      }
      return combine(members, flow);
    }),
  );

function firstFulfilled(members: Value[], flow: Flow): Value {
  const fulfilled = members.find((member) => !isRejected(member));
  if (fulfilled) return fulfilled;
  const thrown = planError("AggregateError", "All promises were rejected", flow);
  const reasons = members.map((member) => (member.raw as PlanPromise).outcome.chosenBy(bothSets(member)));
  (thrown.value.raw as PlanError).hidden.set("errors", flow.list(reasons));
  throw thrown;
}

/** `new Promise`. Nothing can happen later, so the executor must settle it before it returns. */
const makePromise = selects("callback", function* (flow, _self, [argument]) {
  const executor = flow.callback(argument);
  const maker = machine;
  let promise: Value | undefined;
  const settler = (settle: (outcome: Value) => Paused<Value>): Value => {
    const run: Builtin["run"] = (_self, [outcome = UNDEFINED]) => {
      if (machine !== maker && machine.scouting) throw new Abandoned();
      machine.effects++;
      promise ??= (settle(outcome) as Value).chosenBy(machine.control.pc);
      return UNDEFINED;
    };
    return literal(new BuiltinFunction("", special("value", run)));
  };
  machine.meter.allocateSlots(10);
  const resolve = settler((value) => promiseOf(() => value));
  const reject = settler((reason) => literal(new PlanPromise(reason, true)));
  const ran = yield* settling(() => after(call(executor, [resolve, reject]), () => UNDEFINED));
  if (promise) lookAt(ran.raw);
  else if (!ran.raw.rejected) throw unsupported("make a promise that is not settled at once");
  return promise ?? ran;
});

export const PromiseType = builtinType("Promise", {
  constructed: makePromise,
  recognises: (raw) => raw instanceof PlanPromise,
  functions: {
    resolve: selects("value", (_flow, _self, [value = UNDEFINED]) => settling(() => value)),
    reject: selects("value", (_flow, _self, [reason = UNDEFINED]) => literal(new PlanPromise(reason, true))),
    all: combining((members, flow) => flow.list(members.map(awaited))),
    allSettled: combining((members, flow) => flow.list(members.map(report))),
    race: combining(([winner]) => {
      if (winner === undefined) throw unsupported("make a promise that is not settled at once");
      return winner;
    }),
    any: combining(firstFulfilled),
  },
});
