/**
 * The recorded replies of a set of tasks, which can be played in two ways.
 *
 * Exactly: a reply answers only the request that a model wrote it for. Published figures come from this.
 *
 * By task: `tasks.json` lists the requests of each task's last exact run. A replay gives the task the replies to those,
 * in order, whatever the prompts and declarations say today. Tests use this, so rewording a prompt fails none.
 */
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { MissingReplyError, type Model, type Models, recordedModel, requestHash } from "camel-runtime";

// The replies are not compiled, so they do not lie beside the running module.
const ROOT = dirname(createRequire(import.meta.url).resolve("camel-runtime/package.json"));
export const repliesFolder = (corpus: "mail" | "agentdojo" | "agentdyn"): string =>
  join(ROOT, "corpus", corpus, "replies");

type Role = keyof Models;
const ROLES = ["planner", "extractor"] as const;
const forEachRole = <T>(make: (role: Role) => T): Record<Role, T> => ({
  planner: make("planner"),
  extractor: make("extractor"),
});

/** The hashes of a run's requests, each once, in the order in which they were first made. */
type Requests = Record<Role, string[]>;

export interface ReplySources {
  /** Default: that of the mail corpus. */
  readonly folder?: string;
  /** Requests with no reply go to the folders `PREFIX-planner` and `PREFIX-extractor`, and replies come from there. */
  readonly exchange?: string;
  /**
   * A task is several runs, none of which follows from another's plan. Each task then has a folder of its own in those of the
   * exchange, so that one context can answer one task, and every run can ask for its next plan at once.
   */
  readonly separateRuns?: boolean;
  /** They answer the requests that have no reply. */
  readonly live?: Models;
}

export interface CorpusReplies {
  /** Runs a task on the replies to today's requests. Gives nothing if one of them has none. */
  exactly<T>(task: string, run: (models: Models) => Promise<T>): Promise<T | undefined>;
  isRecorded(task: string): boolean;
  /** Models for one run, which repeat the task's last exact run. */
  replay(task: string): Models;
  /** Keeps each exact run as its task's replay. */
  save(): void;
  /** Drops the replies that neither today's requests nor a replay use, and counts them. `tasks` names all that remain. */
  prune(tasks?: readonly string[]): number;
}

function positionOf(hash: string, asked: string[]): number {
  if (!asked.includes(hash)) asked.push(hash);
  return asked.indexOf(hash);
}

const readIndex = (file: string): Map<string, Requests> =>
  new Map(existsSync(file) ? Object.entries(JSON.parse(readFileSync(file, "utf8"))) : []);

function writeIndex(file: string, index: ReadonlyMap<string, Requests>): void {
  const lines = [...index].map(([task, requests]) => `${JSON.stringify(task)}:${JSON.stringify(requests)}`);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${file}.${process.pid}`, `{\n${lines.join(",\n")}\n}\n`);
  renameSync(`${file}.${process.pid}`, file);
}

export function corpusReplies(sources: ReplySources = {}): CorpusReplies {
  const { folder = repliesFolder("mail"), exchange, separateRuns, live } = sources;
  const open = (taskFolder = ""): Record<Role, ReturnType<typeof recordedModel>> =>
    forEachRole((role) =>
      recordedModel({
        file: join(folder, `${role}.jsonl`),
        exchange: exchange && join(`${exchange}-${role}`, taskFolder),
        live: live?.[role],
      }),
    );
  let recordings = open();
  const indexFile = join(folder, "tasks.json");
  const lastExact = readIndex(indexFile);
  const exactToday = new Map<string, Requests>();
  const today = new Map<string, Requests>();

  return {
    async exactly(task, run) {
      const asked: Requests = forEachRole(() => []);
      today.set(task, asked);
      if (exchange && separateRuns) recordings = open(task);
      let missing: MissingReplyError | undefined;
      const result = await run(
        forEachRole<Model>((role) => ({
          async complete(request, signal) {
            // A plan that follows a missing reply would answer a failure that no real run has.
            if (missing && role === "planner") throw missing;
            positionOf(requestHash(request), asked[role]);
            try {
              return await recordings[role].complete(request, signal);
            } catch (error) {
              if (error instanceof MissingReplyError && !(separateRuns && role === "planner")) missing = error;
              throw error;
            }
          },
        })),
      );
      // The run's own ending does not tell, since a plan can catch a failed extraction.
      if (!ROLES.every((role) => asked[role].every((hash) => recordings[role].replyTo(hash)))) return undefined;
      lastExact.set(task, asked);
      exactToday.set(task, asked);
      return result;
    },

    isRecorded: (task) => lastExact.has(task),

    replay: (task) =>
      forEachRole<Model>((role) => {
        const recorded = lastExact.get(task)?.[role] ?? [];
        const asked: string[] = [];
        return {
          async complete(request, signal) {
            const hash = requestHash(request);
            const inItsPlace = recorded[positionOf(hash, asked)] ?? hash;
            const reply = recordings[role].replyTo(recorded.includes(hash) ? hash : inItsPlace);
            if (reply) return reply;
            // The run has gone further than the recorded one did, as when a plan now follows a failure.
            today.get(task)?.[role].push(hash);
            return recordings[role].complete(request, signal);
          },
        };
      }),

    // Another process may have saved other tasks since this one began.
    save: () => writeIndex(indexFile, new Map([...readIndex(indexFile), ...exactToday])),

    prune(tasks = [...lastExact.keys()]) {
      for (const task of lastExact.keys()) if (!tasks.includes(task)) lastExact.delete(task);
      writeIndex(indexFile, lastExact);
      const runs = [...today.values(), ...lastExact.values()];
      const dropped = forEachRole((role) => recordings[role].keepOnly(new Set(runs.flatMap((run) => run[role]))));
      return dropped.planner + dropped.extractor;
    },
  };
}

export const HOW_TO_RECORD = "To record them, set ANTHROPIC_API_KEY or use --exchange.";

/** What a reader must know before quoting the figures. */
export function replayWarnings(tasks: readonly { readonly replies: string }[]): string[] {
  const replayed = tasks.filter(({ replies }) => replies === "replayed").length;
  const warning =
    `${replayed} of ${tasks.length} tasks ran on replies to earlier requests, because a prompt, a declaration or their ` +
    `data has changed. These figures do not show what a model makes of today's requests. ${HOW_TO_RECORD}`;
  return replayed > 0 ? [warning] : [];
}
