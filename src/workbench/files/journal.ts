/** Journal files. The checksum finds damage; the schema names the field where it can, and guards what a replay reads. */
import { existsSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { z } from "zod";
import { JournalEntry } from "../../runs/journal/entries.ts";
import {
  checksumOf,
  type ExportedJournal,
  JOURNAL_FORMAT,
  JOURNAL_VERSION,
  type RecordedRun,
} from "../../runs/journal/exported.ts";
import { anyObject, effect, policyVersion, text, texts } from "../../runs/journal/fields.ts";
import { unpackJournal } from "../../runs/journal/packing.ts";
import { RunRequest } from "../../runs/request.ts";
import { upgradeEntries, upgradeTools, type Versioned } from "../../upgrade/index.ts";
import { isObject } from "../../util/is-object.ts";
import { messageOf } from "../../util/message-of.ts";
import { UsageError } from "../../util/usage-error.ts";
import { fileError, readJson, readText, validated } from "./read.ts";

const signature = z.object({
  name: text,
  args: anyObject,
  result: anyObject,
  effect,
  audience: z.union([z.enum(["public", "nobody"]), z.object({ fields: texts }), z.object({ origin: text })]),
  open: z.union([z.literal("all"), texts]),
  rawFields: texts,
});

const journal = z.object({
  version: z.int().min(1),
  checksum: text,
  request: RunRequest,
  tools: z.array(signature),
  policy: policyVersion,
  entries: z.array(JournalEntry),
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
  const read = validated<RecordedRun & Versioned>(
    journal,
    { ...json, entries: wholeEntries(json.entries, name) },
    `${name} is damaged`,
  );
  if (checksumOf(json as unknown as ExportedJournal) !== json.checksum)
    throw new UsageError(
      `${name} is damaged: it does not match its checksum, so it has changed since it was recorded.`,
    );
  return { ...read, tools: upgradeTools(read.tools, read), entries: upgradeEntries(read.entries, read) };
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
