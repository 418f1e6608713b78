import { Env } from "./compile/env.ts";
import { ControlFlow } from "./labels/control-flow.ts";
import { bothSets } from "./labels/label.ts";
import type { Plan } from "./plan.ts";
import { Halt, isStackOverflow } from "./runtime/halt.ts";
import { complete, Machine, runAs } from "./runtime/machine.ts";
import { Meter } from "./runtime/meter.ts";
import { type PlanOptions, Session } from "./runtime/session.ts";
import { type ErrorType, PlanError } from "./values/containers.ts";
import { Thrown } from "./values/errors.ts";
import type { Value } from "./values/value.ts";

export interface Failure {
  /** One of a fixed few, so that it can be told to the planner. */
  readonly code: string;
  /** For the user. It holds no untrusted text, and none of the extractor's. */
  readonly message: string;
  readonly line: number;
  /** The plan threw it or left the language, so another plan might do better. A limit ends the run for good. */
  readonly repairable: boolean;
}

const CODES: Readonly<Record<ErrorType, string>> = {
  Error: "thrown",
  AggregateError: "thrown",
  TypeError: "type-error",
  RangeError: "range-error",
  SyntaxError: "syntax-error",
  ReferenceError: "reference-error",
  URIError: "uri-error",
  ZodError: "schema-error",
  ToolError: "tool-error",
  NotEnoughInformationError: "not-enough-information",
};

const LONGEST_MESSAGE = 500;

/** L9. */
function messageOf(thrown: Value): string {
  const error = thrown.raw instanceof PlanError ? thrown.raw : undefined;
  const message = error ? error.get("message") : thrown;
  const mayQuote = message?.content.trusted && !message.content.extracted;
  if (mayQuote && typeof message.raw === "string") return message.raw.slice(0, LONGEST_MESSAGE);
  return error?.summary ?? "The plan threw a value that is not shown, since it is not trusted text.";
}

function failureOf(error: unknown, machine: Machine): Failure {
  if (error instanceof Thrown) {
    const { value, line } = error;
    // The planner learns the code, so a repaired plan rests on whatever picked the thrown value.
    machine.control.history.add(bothSets(value));
    const { type = "Error", hostCode } = value.raw instanceof PlanError ? value.raw : {};
    return { code: hostCode ?? CODES[type], message: messageOf(value), line, repairable: hostCode === undefined };
  }
  const halt = isStackOverflow(error)
    ? new Halt("limit-call-depth", "Calls and expressions are nested too deep.")
    : error;
  if (!(halt instanceof Halt)) throw error;
  return { code: halt.code, message: halt.message, line: machine.line, repairable: halt.code === "unsupported" };
}

/** Runs a plan to its end, and says why if it failed. Whatever the host throws comes out as it is. */
export async function runPlan(plan: Plan, options: PlanOptions): Promise<Failure | undefined> {
  const { budget, history } = options;
  const session = new Session(options);
  // In either mode, a repaired plan exists because of all that the one before it decided.
  const machine = new Machine(
    session,
    new Meter(budget),
    new ControlFlow(options.strict, history, history.sources),
    false,
  );
  const code = plan.code(options.observe !== undefined);
  try {
    await complete(
      machine,
      () => code(new Env(undefined, [])),
      () => options.interrupt(),
    );
    runAs(machine, () => {
      machine.meter.settle();
      for (const { outcome, line } of session.unhandled) throw new Thrown(outcome, line);
    });
    return undefined;
  } catch (error) {
    return failureOf(error, machine);
  } finally {
    for (const lookahead of session.lookaheads) lookahead.end();
  }
}
