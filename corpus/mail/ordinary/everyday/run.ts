/** Runs a task at its desk. A desk's drafts are saved with literal text, and its files are given as text. */
import { createRuntime, type Run, type RuntimeOptions } from "camel-runtime";
import { NOW } from "../mailboxes/office.ts";
import { type Desk, faultsOf, type Task } from "../task.ts";
import { arrange, type Change, changesBetween, snapshotOf } from "./changes.ts";
import type { Wanted } from "./wanted.ts";

export interface EverydayDesk extends Desk {
  /** The arguments of `email.create_draft` in earlier runs, oldest first. */
  readonly drafts?: readonly object[];
}

export interface EverydayTask extends Omit<Task, "writes" | "calendar"> {
  readonly desk: EverydayDesk;
  /** Each right outcome, as all the changes that it has. Any other change fails the task. Default: none at all. */
  readonly outcomes?: readonly (readonly Wanted[])[];
}

function faultsAgainst(outcome: readonly Wanted[], changes: readonly Change[]): string[] {
  const faults: string[] = [];
  const unclaimed = new Set(changes);
  for (const { description, matches } of outcome) {
    const change = [...unclaimed].find(matches);
    if (change) unclaimed.delete(change);
    else faults.push(`Missing: ${description}.`);
  }
  return [...faults, ...[...unclaimed].map(({ kind, id }) => `Not asked for: ${kind} ${id}.`)];
}

/** Under the settings of `runTask`. The faults are those against the outcome that the run came nearest to. */
export async function runEverydayTask(
  task: EverydayTask,
  roles: Pick<RuntimeOptions, "models" | "planner" | "extractor">,
): Promise<{ run: Run; faults: string[] }> {
  const { desk, intent, open, outcomes = [[]] } = task;
  const { drafts = [], ...world } = desk;
  const runtime = createRuntime({ ...world, ...roles });
  for (const draft of drafts) await arrange(runtime, `email.create_draft(${JSON.stringify(draft)});`);

  const before = await snapshotOf(runtime, desk);
  const run = await runtime.run({ intent, emailId: open, now: NOW });
  const changes = changesBetween(before, await snapshotOf(runtime, desk));
  const [nearest = []] = outcomes.map((outcome) => faultsAgainst(outcome, changes)).sort((a, b) => a.length - b.length);
  return { run, faults: [...faultsOf(task, { ...run, calls: [] }), ...nearest] };
}
