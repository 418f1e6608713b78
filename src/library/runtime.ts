/** The runtime in one process, with no database: journals, variables and plans are kept in memory. */
import { LRUCache } from "lru-cache";
import { choosePolicy } from "../../policies/index.ts";
import { judgeBy } from "../../policies/judge.ts";
import { modelChooser } from "../models/choice.ts";
import { createExtractor, createPlanCaches, createPlanner } from "../models/index.ts";
import { calendarPack } from "../packs/calendar/index.ts";
import { calendarFrom } from "../packs/calendar/memory-store.ts";
import type { MailStore } from "../packs/index.ts";
import { builtinTools } from "../packs/index.ts";
import { MAIL_ARRIVED } from "../packs/mail/wait.ts";
import { storeFrom } from "../packs/memory-store.ts";
import { executeRun } from "../runs/execute.ts";
import type { JournalEntry } from "../runs/journal/entries.ts";
import type { RunPorts, RunRequest, RunResult, StoredVariable } from "../runs/run.ts";
import { DEFAULT_CEILINGS } from "../runs/settings.ts";
import { type Clock, sleepingClock } from "../runs/waiting/clock.ts";
import { toolsIn } from "../tools/pack.ts";
import type { Tool } from "../tools/tool.ts";
import { AuditTrail } from "./audit-trail.ts";
import { TurnsInMemory } from "./conversation.ts";
import { checked, type RunOptions, type RuntimeOptions, runSchema, runtimeSchema } from "./options.ts";
import { decidableRun, type Run } from "./run.ts";

/** Requests that build on each other: "what needs my attention?", "answer the second one", "shorter", "send it". */
export interface Conversation {
  /** The next turn. It cancels the last one's pending approval, and rejects if that one is still running. */
  run(request: string | RunOptions): Promise<Run>;
}

/** One user's session: a later run may name the variables that an earlier one made. */
export interface Runtime {
  /** Resolves with a status whatever the plan, a tool or a model does. It rejects on a bad option or a failed audit. */
  run(request: string | RunOptions): Promise<Run>;
  conversation(): Conversation;
  /** The mail and contacts that runs read and change. */
  readonly store: MailStore;
}

const VARIABLE_LIFETIME_MS = 24 * 60 * 60 * 1000;
const MOST_VARIABLES = 100_000;

function requireDistinctNames(tools: readonly Tool[]): void {
  const names = new Set<string>();
  for (const { name } of tools) {
    if (names.has(name)) throw new TypeError(`Two tools are named ${name}.`);
    names.add(name);
  }
}

/**
 * @example
 * const runtime = createRuntime({ user: "ana@corp.example", mailbox, tools: [balance] });
 * const run = await runtime.run("Summarise my unread mail.");
 * for (const { text } of run.output) console.log(text);
 */
export function createRuntime(options: RuntimeOptions): Runtime {
  const settings = checked(runtimeSchema, options);
  const { user, mode, approvals, maxRepairs, concurrency, limits, trustList, onAudit } = settings;
  const models = modelChooser()(settings.models);
  const ceilings = { ...DEFAULT_CEILINGS, ...settings.ceilings };
  const hasMail = Boolean(settings.store ?? settings.mailbox ?? settings.contacts);
  const calendar = settings.calendar && calendarFrom(settings.calendar, user);
  const packs = [...(calendar ? [calendarPack(() => calendar)] : []), ...settings.packs];
  const tools = [...new Set([...(hasMail ? builtinTools : []), ...toolsIn(packs), ...settings.tools])];
  requireDistinctNames(tools);

  // Bounded by size, as `max` would allocate every slot now.
  const variables = new LRUCache<string, StoredVariable>({
    ttl: VARIABLE_LIFETIME_MS,
    maxSize: MOST_VARIABLES,
    sizeCalculation: () => 1,
  });
  const store = settings.store ?? storeFrom(settings, user, new Date().toISOString());
  const ports: RunPorts = {
    tools,
    judge: judgeBy(choosePolicy(settings.policy), tools),
    store,
    planner: settings.planner ?? createPlanner(models.planner),
    extractor: settings.extractor ?? createExtractor(models.extractor),
    plans: createPlanCaches({ maxPlans: 1000 }).of(),
    trustList: async () => trustList,
    looksAhead: true,
    loadVariable: async (id) => variables.get(id),
  };

  async function execute(
    request: RunRequest,
    past: readonly JournalEntry[],
    signal: AbortSignal | undefined,
    turns: TurnsInMemory | undefined,
    clock: Clock = sleepingClock(request.now, settings.store ? [] : [MAIL_ARRIVED]),
  ): Promise<Run> {
    const journal = new AuditTrail(past, onAudit);
    async function runAndCommit(loadKept?: RunPorts["loadKept"]): Promise<RunResult> {
      const result = await executeRun(request, { ...ports, journal, past, signal, loadKept, clock });
      await journal.commit();
      return result;
    }
    const result = await (turns?.run(request, journal.entries, runAndCommit) ?? runAndCommit());
    for (const entry of journal.entries.slice(past.length)) {
      if (entry.type === "extraction" && entry.variable) variables.set(entry.variableId, entry.variable);
    }
    async function resume(entries: readonly JournalEntry[], nextSignal?: AbortSignal): Promise<Run> {
      if (turns?.mayGoOn(request) === false)
        throw new Error("A later turn has cancelled what this one was waiting for.");
      return execute(request, entries, nextSignal, turns, clock);
    }
    return decidableRun(result, { request, tools, policy: ports.judge.policy, journal: journal.entries, resume });
  }

  async function start(given: string | RunOptions, turns?: TurnsInMemory): Promise<Run> {
    const { signal, ...asked } = checked(runSchema, typeof given === "string" ? { intent: given } : given);
    const request = { ...asked, user, mode, approvals, maxRepairs, concurrency, limits, ceilings };
    return execute(turns?.next(request) ?? request, [], signal, turns);
  }

  return {
    store,
    run: (request) => start(request),
    conversation() {
      const turns = new TurnsInMemory(tools);
      return { run: (request) => start(request, turns) };
    },
  };
}
