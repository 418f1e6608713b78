/** Imports files and folders. One batch is read, one parsed and one stored at a time, and no more is held. */
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import type { Database } from "../../storage/database.ts";
import { BATCH_BYTES, batchesOf } from "../batches.ts";
import { type Arrival, insertMails } from "../database/insert.ts";
import type { Mailbox } from "../database/keys.ts";
import { type Prepared, prepareBatch } from "../database/prepare.ts";
import { type Problem, problemOf } from "../errors.ts";
import { BatchParser } from "../heavy/batch-parser.ts";
import { type Entry, entriesOf, FileFinder, type MailFile } from "./sources.ts";

export interface ImportRequest {
  readonly paths: readonly string[];
  /** The user's Sent folders. What is in them counts as the user's own, and authenticated. */
  readonly sent?: readonly string[];
  readonly authservId?: string;
  onProgress?(doneBytes: number, totalBytes: number): void;
}

export interface ImportReport {
  imported: number;
  duplicates: number;
  /** Spam, drafts, deleted mail, and files in a folder that are not mail. */
  readonly skipped: Problem[];
  readonly failed: Problem[];
}

const BATCHES_BEFORE_THREAD = 3;
const BATCHES_UNDER_WAY = 3;

type Found = Entry & { readonly file: MailFile };

async function* messagesOf(request: ImportRequest, report: ImportReport): AsyncGenerator<Found> {
  const finder = new FileFinder((where, error) => report.failed.push(problemOf(where, error)));
  for (const path of request.sent ?? []) finder.add(path, true);
  for (const path of request.paths) finder.add(path, false);
  report.skipped.push(...finder.passedOver);
  const total = finder.files.reduce((sum, file) => sum + file.size, 0);
  let done = 0;
  for (const file of finder.files) {
    try {
      for await (const entry of entriesOf(file)) {
        done += entry.size;
        request.onProgress?.(done, total);
        if (entry.marks.unwanted) report.skipped.push({ where: entry.where, reason: entry.marks.unwanted });
        else yield { file, ...entry };
      }
    } catch (error) {
      report.failed.push(problemOf(file.path, error));
    }
  }
}

/** Reports those that could not be parsed, and gives the rest. */
function arrivalsOf(batch: readonly Found[], prepared: readonly Prepared[], report: ImportReport): Arrival[] {
  return prepared.flatMap((outcome, index) => {
    const { file, where, marks } = batch[index] as Found;
    const state = { unread: !marks.seen && !file.own, archived: marks.archived || file.archived, labels: [] };
    if ("mail" in outcome) return { mail: outcome.mail, state };
    const otherFile = file.kind === "found" && where === file.path && outcome.code === "not-mail";
    (otherFile ? report.skipped : report.failed).push({ where, reason: outcome.reason });
    return [];
  });
}

/** V8 is slow to notice dead buffers, and would let those of several huge messages pile up. */
function collectGarbage(): void {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc()");
}

export async function importMail(database: Database, mailbox: Mailbox, request: ImportRequest): Promise<ImportReport> {
  const report: ImportReport = { imported: 0, duplicates: 0, skipped: [], failed: [] };
  const parser = new BatchParser();
  let batches = 0;

  async function store(batch: readonly Found[], huge: boolean, inTurn: Promise<void>): Promise<void> {
    const unparsed = batch.map(({ bytes, file }) => ({
      bytes,
      options: { authservId: request.authservId, own: file.own },
    }));
    // A thread is not worth starting for a small import, nor worth a copy of a huge message.
    const parsing = ++batches > BATCHES_BEFORE_THREAD && !huge ? parser.prepare(unparsed) : prepareBatch(unparsed);
    const [prepared] = await Promise.all([parsing, inTurn]);
    if (huge) collectGarbage();
    const arrivals = arrivalsOf(batch, prepared, report);
    const placed = await database.asTenant(mailbox.tenantId, (sql) => insertMails(sql, mailbox, arrivals));
    for (const { added } of placed) report[added ? "imported" : "duplicates"] += 1;
  }

  const underWay: Promise<void>[] = [];
  try {
    for await (const batch of batchesOf(messagesOf(request, report))) {
      const huge = batch.some(({ size }) => size > 2 * BATCH_BYTES);
      // A huge message has the process to itself, for the memory's sake and so that no transaction waits on its parse.
      if (huge) await Promise.all(underWay).then(collectGarbage);
      const storing = store(batch, huge, underWay.at(-1) ?? Promise.resolve());
      // The failure is thrown where it is awaited.
      storing.catch(() => {});
      underWay.push(storing);
      if (underWay.length === BATCHES_UNDER_WAY) await underWay.shift();
      if (huge) await storing;
    }
    await underWay.at(-1);
  } finally {
    await parser.close();
  }
  return report;
}
