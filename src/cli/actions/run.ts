import { existsSync } from "node:fs";
import { format, parse } from "node:path";
import { createInterface } from "node:readline";
import { exportedJournal } from "../../runs/journal/exported.ts";
import type { LimitReached, RunResult } from "../../runs/run.ts";
import { type Report, reportOf } from "../../testing/report.ts";
import { ScenarioTurns } from "../../testing/turns.ts";
import { UsageError } from "../../util/usage-error.ts";
import { requireReplaceable, writeJournal } from "../../workbench/files/journal.ts";
import { readText } from "../../workbench/files/read.ts";
import { type FileScenario, readWorld, runsOf, withoutPlans } from "../../workbench/files/scenario.ts";
import { recordScenario } from "../../workbench/replay/record.ts";
import { reportText } from "../../workbench/report.ts";
import { section } from "../../workbench/text.ts";
import { EXIT } from "../exit.ts";
import { type WorldFlags, withFlags, withModels } from "../local-world.ts";
import { say, sayJson, warn } from "../terminal.ts";

export interface RunFlags extends WorldFlags {
  readonly record?: string;
  readonly goOn?: boolean;
  readonly json?: boolean;
}

const EXITS: Partial<Record<RunResult["status"], number>> = {
  completed: EXIT.ok,
  blocked: EXIT.blocked,
  awaiting_approval: EXIT.awaitingApproval,
};

/** What the command line asks for takes the place of the scenario's own plans and turns. */
function scenarioFor(subject: string | undefined, world: FileScenario): FileScenario {
  if (subject === undefined) {
    if (runsOf(world).every(({ program, plans, intent }) => program !== undefined || plans || intent?.trim()))
      return world;
    throw new UsageError(
      "Give an intent, a plan's file, or a --scenario that has a program, plans or an intent, itself or in each of its turns.",
    );
  }
  if (subject.trim() === "") throw new UsageError("Give an intent, or a plan's file.");
  if (!/\.js$/i.test(subject)) return { ...withoutPlans(world), program: undefined, intent: subject };
  if (existsSync(subject)) return { ...withoutPlans(world), program: readText(subject) };
  throw new UsageError(`${subject} does not exist. An argument that ends in .js is a plan's file, and not an intent.`);
}

/** Each turn has a journal of its own: `run.json` becomes `run-1.json`, `run-2.json`, … */
function journalPaths(path: string, { turns }: FileScenario): string[] {
  const { dir, name, ext } = parse(path);
  return turns?.map((_turn, index) => format({ dir, name: `${name}-${index + 1}`, ext })) ?? [path];
}

async function askWhetherToGoOn({ message }: LimitReached): Promise<boolean> {
  if (!process.stdin.isTTY) {
    warn("The run has reached a limit, and there is no terminal to ask on. --go-on says yes in advance.");
    return false;
  }
  warn(`${message} [y/N]`);
  for await (const answer of createInterface({ input: process.stdin })) {
    process.stdin.pause();
    return /^y(es)?$/i.test(answer.trim());
  }
  return false;
}

/** Runs over data in memory, so no mail is ever sent. */
export async function run(subject: string | undefined, flags: RunFlags): Promise<number> {
  const given = scenarioFor(subject, flags.scenario ? readWorld(flags.scenario) : {});
  const paths = flags.record ? journalPaths(flags.record, given) : [];
  paths.forEach(requireReplaceable);
  const { world, files } = await withFlags(given, flags);
  const scenarios = runsOf(world);
  const turns = given.turns && new ScenarioTurns();
  const goesOn = async (limit: LimitReached): Promise<boolean> => flags.goOn ?? askWhetherToGoOn(limit);
  const reports: Report[] = [];
  for (const [index, scenario] of scenarios.entries()) {
    const { result, run: recorded } = await recordScenario(withModels(scenario, files), turns, goesOn);
    const report = reportOf(result, recorded.entries, recorded.request);
    reports.push(report);
    const text = reportText(report, subject === undefined || scenario.program === undefined);
    const heading = [`Turn ${index + 1}`, scenario.intent].filter(Boolean).join(": ");
    if (!flags.json) say(turns ? section(heading, [text]).join("\n") : text);
    if (recorded.entries.some(({ type }) => type === "wait")) warn("No real time passed while the plan waited.");
    if (paths[index]) writeJournal(paths[index], exportedJournal(recorded));
  }
  const last = reports.at(-1) as Report;
  if (flags.json) sayJson(turns ? { turns: reports } : last);
  if (reports.some(({ calls }) => calls.some(({ write }) => write)))
    warn(
      flags.config
        ? `The mailbox is in memory, but any call to a tool of ${flags.config} was real.`
        : "The mailbox is in memory: nothing was really sent or changed.",
    );
  return EXITS[last.status] ?? EXIT.failed;
}
