import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { isAddress, normaliseAddress } from "../../../policies/index.ts";
import { createExtractor, createPlanner, modelsFromEnvironment } from "../../models/index.ts";
import { dataFrom, type MemoryData, MemoryStore } from "../../packs/memory-store.ts";
import { isWholeOrigin, webPack } from "../../packs/web/index.ts";
import { exportedJournal } from "../../runs/journal/exported.ts";
import type { LimitReached, Mode, RunResult } from "../../runs/run.ts";
import { DEFAULT_CEILINGS } from "../../runs/settings.ts";
import { prepareScenario } from "../../testing/prepare.ts";
import type { Scenario } from "../../testing/scenario.ts";
import type { Pack } from "../../tools/pack.ts";
import { UsageError } from "../../util/usage-error.ts";
import { requireReplaceable, writeJournal } from "../../workbench/files/journal.ts";
import { type MailFiles, readMailFiles } from "../../workbench/files/mail.ts";
import { loadPolicy } from "../../workbench/files/policy.ts";
import { readText } from "../../workbench/files/read.ts";
import { readWorld } from "../../workbench/files/scenario.ts";
import { record } from "../../workbench/replay/record.ts";
import { reportOf, reportText } from "../../workbench/report.ts";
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

function planIn(subject: string): string | undefined {
  if (subject.trim() === "") throw new UsageError("Give an intent, or a plan's file.");
  if (!subject.endsWith(".js")) return undefined;
  if (existsSync(subject)) return readText(subject);
  throw new UsageError(`${subject} does not exist. An argument that ends in .js is a plan's file, and not an intent.`);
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

/** Runs over data in memory, so no mail is ever sent. */
export async function run(subject: string, flags: RunFlags): Promise<number> {
  const program = planIn(subject);
  const world = flags.scenario ? readWorld(flags.scenario) : {};
  const policy = flags.policy ? await loadPolicy(flags.policy) : world.policy;
  if (flags.record) requireReplaceable(flags.record);
  const files = flags.mail && (await readMailFiles(flags.mail));
  const { request, ports } = prepareScenario({
    ...world,
    program: "",
    packs: liveWeb(flags, world),
    policy,
    mode: flags.mode ?? world.mode,
    user: { ...world.user, address: addressOfUser(flags.user, world.user?.address, files) },
    email_id: files?.mails[0]?.email.id ?? world.email_id,
  });
  const models = modelsFromEnvironment();
  const { result, run: recorded } = await record(
    { ...request, program, intent: program === undefined ? subject : undefined, ceilings: DEFAULT_CEILINGS },
    {
      ...ports,
      store: files ? storeWith(files, dataFrom(world, request.user, request.now)) : ports.store,
      planner: createPlanner(models.planner),
      extractor: world.extract ? ports.extractor : createExtractor(models.extractor),
    },
    async (limit) => flags.goOn ?? askWhetherToGoOn(limit),
  );
  const report = reportOf(result, recorded.entries);
  if (flags.json) sayJson(report);
  else say(reportText(report, program === undefined));
  if (result.calls.some(({ write }) => write)) warn("The mailbox is in memory: nothing was really sent or changed.");
  if (flags.record) writeJournal(flags.record, exportedJournal(recorded));
  return EXITS[result.status] ?? EXIT.failed;
}
