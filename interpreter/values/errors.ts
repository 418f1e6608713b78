import { bothSets, FROM_PLAN, type Label } from "../labels/label.ts";
import { PLAN } from "../labels/sources.ts";
import { Halt, isStackOverflow } from "../runtime/halt.ts";
import { machine } from "../runtime/machine.ts";
import { ERROR_TYPES, type ErrorType, PlanError } from "./containers.ts";
import { labelled, literal, Value } from "./value.ts";

/** Unwinding the host's stack is slow, so a loop of throws must run out of steps sooner. */
const STEPS_PER_THROW = 100;

/** One of the plan's values in flight. It is the only exception that a plan can catch. */
export class Thrown {
  readonly value: Value;
  readonly line: number;

  constructor(value: Value, line = machine.line) {
    machine.meter.spend(STEPS_PER_THROW);
    this.value = value.chosenBy(machine.control.conditionsSince(PLAN));
    this.line = line;
  }
}

export function makeError(type: ErrorType, message: Value<string>): PlanError {
  const error = new PlanError(type);
  const stack = message.raw === "" ? type : machine.meter.concatenate(`${type}: `, message.raw);
  error.hidden.set("name", literal(type)).set("message", message).set("stack", labelled(stack, message));
  return error;
}

/** L9. An error of the language's own. Its message has its operands' content, and `summary` quotes none of them. */
export function planError(type: ErrorType, summary: string, operands: Label = FROM_PLAN, message = summary): Thrown {
  const error = makeError(type, labelled(message, operands));
  error.summary = summary;
  const cause = bothSets(operands);
  machine.control.history.add(cause);
  return new Thrown(new Value(error, PLAN, cause));
}

export const typeError = (summary: string, operands?: Label, message?: string): Thrown =>
  planError("TypeError", summary, operands, message);

/** An error that no other plan would avoid. If nothing catches it, the run ends with this code and message. */
export function hostError(type: ErrorType, code: string | undefined, summary: string, operands: Label): Thrown {
  const thrown = planError(type, summary, operands);
  (thrown.value.raw as PlanError).hostCode = code;
  return thrown;
}

/** What `atob` or `structuredClone` throws: an `Error` with a name of its own. */
export function webError(name: string, summary: string, operands: Label): Thrown {
  const thrown = planError("Error", summary, operands);
  (thrown.value.raw as PlanError).hidden.set("name", literal(name));
  return thrown;
}

/** Turns what a native function threw into what it means for the plan. */
export function fromNative(error: unknown, operation: string, operands: Label): unknown {
  if (!(error instanceof Error) || error instanceof Halt || isStackOverflow(error)) return error;
  const summary = `${operation} cannot take this value`;
  if (error instanceof DOMException) return webError(error.name, summary, operands);
  const type = ERROR_TYPES.find((name) => name === error.name);
  return type ? planError(type, summary, operands, error.message) : error;
}
