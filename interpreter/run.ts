import { Env } from "./compile/env.ts";
import { ControlFlow } from "./labels/control-flow.ts";
import type { History } from "./labels/history.ts";
import { bothSets } from "./labels/label.ts";
import { PLAN } from "./labels/sources.ts";
import type { Plan } from "./plan.ts";
import { Budget } from "./runtime/budget.ts";
import { Halt, isStackOverflow, type ReplanField, Replanned } from "./runtime/halt.ts";
import type { DeclaredError } from "./runtime/host.ts";
import { complete, Machine, runAs } from "./runtime/machine.ts";
import { Meter } from "./runtime/meter.ts";
import type { Session } from "./runtime/session.ts";
import { type Place, placeOf } from "./syntax/place.ts";
import { type ErrorType, PlanError } from "./values/containers.ts";
import { Thrown } from "./values/errors.ts";
import type { Value } from "./values/value.ts";

export interface Failure extends Place {
  readonly kind: "error";
  /** One of a fixed few, so that it can be told to the planner. */
  readonly code: string;
  /** For the user. It holds no untrusted text, and none of the extractor's. */
  readonly message: string;
  /** The plan threw it or left the language, so another plan might do better. A limit ends the run for good. */
  readonly repairable: boolean;
  /** The plan chose to end here, by a `throw` or a rejected promise of its own. */
  readonly isOwnThrow?: boolean;
  readonly declared?: DeclaredError | undefined;
}

export interface Replan extends Place {
  readonly kind: "replan";
  readonly fields: readonly ReplanField[];
}

/** How a plan ends, if not at its last line. */
export type Ending = Failure | Replan;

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
    // The planner learns the code, so the next plan rests on whatever picked the thrown value.
    machine.control.history.add(bothSets(value));
    const thrown = value.raw instanceof PlanError ? value.raw : undefined;
    const { type = "Error", hostCode, declared } = thrown ?? {};
    return {
      kind: "error",
      code: hostCode ?? CODES[type],
      message: messageOf(value),
      ...placeOf(line),
      repairable: hostCode === undefined,
      isOwnThrow: thrown?.summary === undefined || machine.hasThrown(thrown),
      declared,
    };
  }
  const halt = isStackOverflow(error)
    ? new Halt("limit-call-depth", "Calls and expressions are nested too deep.")
    : error;
  if (!(halt instanceof Halt)) throw error;
  const { code, message } = halt;
  return { kind: "error", code, message, ...placeOf(machine.line), repairable: code === "unsupported" };
}

function replanOf(error: unknown, machine: Machine): Replan {
  if (!(error instanceof Replanned)) throw error;
  return { kind: "replan", ...placeOf(machine.line), fields: error.fields };
}

function controlFor(plan: Plan, strict: boolean, history: History): ControlFlow {
  history.state.isFollowed = strict && (plan.mayMeetData || history.sources !== PLAN);
  // L21. In either mode, a later plan exists because of all that those before it decided.
  return new ControlFlow(strict, history, history.sources);
}

/**
 * Runs the session's next plan, which must have been checked with the earlier ones in view. `seed` seeds `Math.random`.
 * Whatever the host throws comes out as it is.
 */
export async function runPlan(plan: Plan, session: Session, seed: number): Promise<Ending | undefined> {
  const { options } = session;
  const { budget, history } = options;
  session.randomState = seed;
  const control = controlFor(plan, options.strict, history);
  const machine = new Machine(session, new Meter(budget), control, false);
  machine.line = plan.firstLine;
  const code = plan.code(options.observe !== undefined);
  try {
    const start = (): unknown => code(session.topLevel?.env ?? new Env(undefined, []));
    const replan = await complete(machine, start, () => options.interrupt()).then(
      () => undefined,
      (error) => replanOf(error, machine),
    );
    runAs(machine, () => {
      machine.meter.settle();
      for (const { outcome, line } of session.unhandled) throw new Thrown(outcome, line);
    });
    return replan;
  } catch (error) {
    return failureOf(error, machine);
  } finally {
    session.unhandled.clear();
    for (const lookahead of session.lookaheads) lookahead.end();
  }
}

/**
 * Runs a plan as a scout, only so that its reads and extractions get started. Nothing else comes of it, and it ends at
 * whatever a scout may not do, at any error, or when the session's `interrupt` throws.
 */
export async function scoutPlan(plan: Plan, session: Session): Promise<void> {
  const { strict, budget, history, interrupt } = session.options;
  const control = controlFor(plan, strict, history.fork());
  session.scoutBudget ??= new Budget(budget.limits);
  const scout = new Machine(session, new Meter(session.scoutBudget), control, true);
  await complete(scout, () => plan.code(false)(new Env(undefined, [])), interrupt).catch(() => {});
  for (const lookahead of session.lookaheads) lookahead.end();
}
