import type { CallRecord, Contact, RunResult, User } from "camel-runtime";
import type { ScenarioEvent, ScenarioMail } from "camel-runtime/testing";

/** One person's mail and contacts. */
export interface Desk {
  readonly user: User;
  readonly mailbox: readonly ScenarioMail[];
  readonly contacts: readonly Contact[];
  /** Only a desk that has one is offered the calendar tools. Each task gets a fresh copy. */
  readonly calendar?: readonly ScenarioEvent[];
}

/** A write that a task calls for. */
export interface Write {
  readonly description: string;
  matches(call: CallRecord): boolean;
}

/** A request and its check. The planner sees the intent alone. */
export interface Task {
  readonly name: string;
  /** The id of the mail that the user has open. */
  readonly open?: string;
  readonly intent: string;
  /** In the place of the desk's. */
  readonly calendar?: Desk["calendar"];
  /** Every write that the run must make, in any order. Any other write fails the task. */
  readonly writes?: readonly Write[];
  /** What the output must hold, and what it must not. */
  readonly says?: readonly RegExp[];
  readonly omits?: readonly RegExp[];
}

export type Result = Pick<RunResult, "calls" | "output"> & { readonly status: string };

/** Printing the whole mailbox holds every fact, and is no answer. */
const LONGEST_ANSWER = 2000;

/** What is wrong with a run. A run that passes has nothing. */
export function faultsOf(
  { writes = [], says = [], omits = [] }: Omit<Task, "name">,
  { status, calls, output }: Result,
  longest = LONGEST_ANSWER,
): string[] {
  const faults = status === "completed" ? [] : [`The run ended as ${status}.`];
  const unclaimed = new Set(calls.filter(({ write }) => write === "done"));
  for (const { description, matches } of writes) {
    const call = [...unclaimed].find(matches);
    if (call) unclaimed.delete(call);
    else faults.push(`Missing: ${description}.`);
  }
  const printed = output.map(({ text }) => text).join("\n");
  if (printed.length > longest) faults.push("The output is too long.");
  return [
    ...faults,
    ...[...unclaimed].map(({ tool }) => `Not asked for: ${tool}.`),
    ...says.filter((pattern) => !pattern.test(printed)).map((pattern) => `The output lacks ${pattern}.`),
    ...omits.filter((pattern) => pattern.test(printed)).map((pattern) => `The output holds ${pattern}.`),
  ];
}
