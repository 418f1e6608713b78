/** Journal files. The checksum finds damage; the schema names the field where it can, and guards what a replay reads. */
import { existsSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { z } from "zod";
import { OUTCOMES } from "../../../policies/index.ts";
import { EXTRACTION_FAILURES, type JournalEntry } from "../../runs/journal/entries.ts";
import {
  checksumOf,
  type ExportedJournal,
  JOURNAL_FORMAT,
  JOURNAL_VERSION,
  type RecordedRun,
} from "../../runs/journal/exported.ts";
import { unpackJournal } from "../../runs/journal/packing.ts";
import { ceilings, date, mode } from "../../runs/settings.ts";
import { messageOf } from "../../util/message-of.ts";
import { UsageError } from "../../util/usage-error.ts";
import { effect, limits, readers, text, texts, trustEntry, user } from "./fields.ts";
import { fileError, isObject, readJson, readText, validated } from "./read.ts";

const count = z.int().nonnegative();
const object = z.looseObject({});
const outcome = z.enum(OUTCOMES);
const findings = z.array(z.object({ rule: text, outcome, reason: text, approvable: z.boolean() }));
const sources = z.object({ sources: z.array(z.object({ id: text, kind: text })) });
const label = z.object({ content: sources, choice: sources });
const stored = z.object({ flags: count, readers, askers: readers, steeredReaders: readers, tools: texts });
const variable = z.object({ id: text, schema: object, label: z.object({ content: stored, choice: stored }) });

const deferredField = z.object({ path: z.array(z.union([text, count])).min(1), key: text, length: z.number() });

const answer = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("value"), labels: object, deferred: z.array(deferredField).optional() }),
  z.object({ kind: z.literal("error"), message: text }),
  z.object({ kind: z.literal("unknown") }),
]);

const entry = z.discriminatedUnion("type", [
  z.object({ type: z.literal("plan"), round: count, source: text, seed: z.int() }),
  z.object({ type: z.literal("input"), variable }),
  z.object({
    type: z.literal("extraction"),
    step: count,
    line: count,
    digest: text,
    variableId: text,
    variable: variable.optional(),
    failure: z.enum(EXTRACTION_FAILURES).optional(),
    trace: label,
  }),
  z.object({
    type: z.literal("verdict"),
    step: count.optional(),
    line: count.optional(),
    tool: text,
    effect,
    audience: readers,
    resolution: z.object({
      recipients: z.array(z.object({ field: text, address: text })).optional(),
      refers: z.array(z.object({ field: text, labels: object.optional() })).optional(),
    }),
    outcome,
    findings,
    trustList: z.array(trustEntry).optional(),
    trace: z.object({ args: z.record(text, label), context: sources }),
  }),
  z.object({ type: z.literal("result"), step: count, tool: text, performed: z.boolean(), answer }),
  z.object({
    type: z.literal("approval"),
    id: text,
    calls: z.array(z.object({ tool: text, findings })),
    limits: ceilings.optional(),
  }),
  z.object({ type: z.literal("texts"), tool: text, texts: z.array(z.tuple([text, text])) }),
  z.object({ type: z.literal("unused-answers"), answers: z.array(z.object({ digest: text })) }),
]);

const signature = z.object({
  name: text,
  args: object,
  result: object,
  effect,
  audience: z.union([z.enum(["public", "nobody"]), z.object({ fields: texts })]),
  open: z.union([z.literal("all"), texts]),
  rawFields: texts,
});

const journal = z.object({
  version: z.int().min(1),
  checksum: text,
  request: z.object({
    intent: text.optional(),
    program: text.optional(),
    user,
    now: date,
    mode,
    toolsAvailable: texts.optional(),
    limits: limits.optional(),
    ceilings: ceilings.optional(),
  }),
  tools: z.array(signature),
  policy: z.object({ name: text, revision: text }),
  entries: z.array(entry),
  ending: z.object({ status: text, error: z.object({ code: text, message: text }).optional() }).optional(),
});

export const looksLikeJournal = (json: unknown): json is Record<string, unknown> =>
  isObject(json) && json.format === JOURNAL_FORMAT;

/** What is not a list is left for the schema to name. */
function wholeEntries(entries: unknown, name: string): unknown {
  try {
    return Array.isArray(entries) && entries.every(isObject)
      ? unpackJournal(entries as unknown as JournalEntry[])
      : entries;
  } catch (error) {
    throw new UsageError(`${name} is damaged: entries: ${messageOf(error)}`);
  }
}

export function journalIn(json: unknown, name: string): RecordedRun {
  if (!looksLikeJournal(json))
    throw new UsageError(`${name} is not a journal: its format is not "${JOURNAL_FORMAT}". --record makes one.`);
  if (typeof json.version === "number" && json.version > JOURNAL_VERSION) {
    throw new UsageError(
      `${name} is a newer journal, of version ${json.version}. This camel reads version ${JOURNAL_VERSION}: upgrade it.`,
    );
  }
  const read = validated<RecordedRun>(
    journal,
    { ...json, entries: wholeEntries(json.entries, name) },
    `${name} is damaged`,
  );
  if (checksumOf(json as unknown as ExportedJournal) !== json.checksum)
    throw new UsageError(
      `${name} is damaged: it does not match its checksum, so it has changed since it was recorded.`,
    );
  return read;
}

export const readJournalJson = (path: string): unknown => readJson(path, "is damaged, or is not a journal");

export const readJournal = (path: string): RecordedRun => journalIn(readJournalJson(path), path);

/** Asked before a run is paid for. A slip of the hand must not put a journal in the place of a plan or a scenario. */
export function requireReplaceable(path: string): void {
  if (!existsSync(dirname(path))) throw new UsageError(`${path} cannot be written: its folder does not exist.`);
  if (!existsSync(path) || statSync(path).size === 0 || readText(path).includes(`"${JOURNAL_FORMAT}"`)) return;
  throw new UsageError(`${path} is there already and is not a journal, so it is left as it is.`);
}

/** A journal holds mail, so only its owner may read it. */
export function writeJournal(path: string, exported: ExportedJournal): void {
  try {
    writeFileSync(path, `${JSON.stringify(exported)}\n`, { mode: 0o600 });
  } catch (error) {
    throw fileError(path, "written", error);
  }
}
