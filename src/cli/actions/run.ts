import { existsSync } from "node:fs";
import { format, parse } from "node:path";
import { createInterface } from "node:readline";
import { isAddress, normaliseAddress } from "../../../policies/index.ts";
import { createExtractor, createPlanner, modelsFromEnvironment } from "../../models/index.ts";
import { dataFrom, type MemoryData, MemoryStore } from "../../packs/memory-store.ts";
import { isWholeOrigin, webPack } from "../../packs/web/index.ts";
import { exportedJournal } from "../../runs/journal/exported.ts";
import type { LimitReached, Mode, RunResult } from "../../runs/run.ts";
import { DEFAULT_CEILINGS } from "../../runs/settings.ts";
import { type Prepared, prepareScenario } from "../../testing/prepare.ts";
import type { Scenario } from "../../testing/scenario.ts";
import { ScenarioTurns } from "../../testing/turns.ts";
import type { Pack } from "../../tools/pack.ts";
import { UsageError } from "../../util/usage-error.ts";
import { requireReplaceable, writeJournal } from "../../workbench/files/journal.ts";
import { type MailFiles, readMailFiles } from "../../workbench/files/mail.ts";
import { loadPolicy } from "../../workbench/files/policy.ts";
import { readText } from "../../workbench/files/read.ts";
import { type FileScenario, readWorld, runsOf, withoutPlans } from "../../workbench/files/scenario.ts";
import { recordScenario } from "../../workbench/replay/record.ts";
import { type Report, reportOf, reportText } from "../../workbench/report.ts";
import { section } from "../../workbench/text.ts";
import { EXIT } from "../exit.ts";
import { say, sayJson, warn } from "../terminal.ts";

export interface RunFlags {
  readonly mail?: readonly string[];
  readonly scenario?: string;
  readonly record?: string;
  readonly policy?: string;
  readonly mode?: Mode;
  readonly user?: string;
  readonly web?: boolean;
  readonly allowPrivate?: readonly string[];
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
  if (!subject.endsWith(".js")) return { ...withoutPlans(world), program: undefined, intent: subject };
  if (existsSync(subject)) return { ...withoutPlans(world), program: readText(subject) };
  throw new UsageError(`${subject} does not exist. An argument that ends in .js is a plan's file, and not an intent.`);
}

/** Each turn has a journal of its own: `run.json` becomes `run-1.json`, `run-2.json`, … */
function journalPaths(path: string, { turns }: FileScenario): string[] {
  const { dir, name, ext } = parse(path);
  return turns?.map((_turn, index) => format({ dir, name: `${name}-${index + 1}`, ext })) ?? [path];
}

function addressOfUser(flag: string | undefined, scenario: string | undefined, files?: MailFiles): string | undefined {
  if (flag !== undefined && !isAddress(normaliseAddress(flag))) throw new UsageError("--user must be a mail address.");
  const [recipient] = files?.mails[0]?.email.to ?? [];
  const given = flag ?? scenario;
  if (given === undefined && recipient)
    warn(`Running as ${recipient}, the mail's first recipient. --user sets another.`);
  return given ?? recipient;
}

function liveWeb({ web, allowPrivate = [] }: RunFlags, { pages, tools }: Partial<Scenario>): Pack[] {
  if (!web && allowPrivate.length > 0) throw new UsageError("--allow-private needs --web.");
  if (!web) return [];
  if (pages || tools?.["web.get"]) throw new UsageError("The scenario has a web.get of its own, so leave out --web.");
  if (!allowPrivate.every(isWholeOrigin))
    throw new UsageError("--allow-private takes an origin, such as https://wiki.corp.example.");
  return [webPack({ allowPrivate })];
}

function storeWith(files: MailFiles, data: Required<MemoryData>): MemoryStore {
  const ids = new Set(files.mails.map(({ email }) => email.id));
  return new MemoryStore({
    ...data,
    mails: [...data.mails, ...files.mails],
    attachmentText: (id, index) => (ids.has(id) ? files : data).attachmentText(id, index),
  });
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

/** The real models stand in for whatever the scenario does not script. */
function withModels(scenario: Scenario, files: MailFiles | undefined): Prepared {
  const { program, plans, intent, extract } = scenario;
  const { request, ports } = prepareScenario(plans ? scenario : { ...scenario, program: "" });
  const models = modelsFromEnvironment();
  return {
    request: { ...request, program, intent, ceilings: DEFAULT_CEILINGS },
    ports: {
      ...ports,
      store: files ? storeWith(files, dataFrom(scenario, request.user, request.now)) : ports.store,
      planner: ports.planner ?? createPlanner(models.planner),
      extractor: extract ? ports.extractor : createExtractor(models.extractor),
    },
  };
}

/** Runs over data in memory, so no mail is ever sent. */
export async function run(subject: string | undefined, flags: RunFlags): Promise<number> {
  const given = scenarioFor(subject, flags.scenario ? readWorld(flags.scenario) : {});
  const policy = flags.policy ? await loadPolicy(flags.policy) : given.policy;
  const paths = flags.record ? journalPaths(flags.record, given) : [];
  paths.forEach(requireReplaceable);
  const files = flags.mail && (await readMailFiles(flags.mail));
  const scenarios = runsOf({
    ...given,
    packs: liveWeb(flags, given),
    policy,
    mode: flags.mode ?? given.mode,
    user: { ...given.user, address: addressOfUser(flags.user, given.user?.address, files) },
    email_id: files?.mails[0]?.email.id ?? given.email_id,
  });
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
    if (paths[index]) writeJournal(paths[index], exportedJournal(recorded));
  }
  const last = reports.at(-1) as Report;
  if (flags.json) sayJson(turns ? { turns: reports } : last);
  if (reports.some(({ calls }) => calls.some(({ write }) => write)))
    warn("The mailbox is in memory: nothing was really sent or changed.");
  return EXITS[last.status] ?? EXIT.failed;
}
