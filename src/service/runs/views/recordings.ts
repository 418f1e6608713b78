/** Stored runs as a replay needs them. This loads no HTTP server and no model. */
import { readSettings } from "../../../config/environment.ts";
import type { RecordedRun } from "../../../runs/journal/exported.ts";
import { openStorage, type Storage } from "../../../storage/index.ts";
import { upgradeTools } from "../../../upgrade/index.ts";
import { Keyring } from "../../keys/keyring.ts";
import { readPage } from "../../paging.ts";
import { readToolset } from "../execution/toolset.ts";
import { RUNS, type RunRow, readJournal, readReply, requestOf } from "../persistence/records.ts";

export interface StoredRun {
  readonly planId: string;
  readonly createdAt: string;
  /** Absent when the run's values have expired. */
  readonly journal?: RecordedRun;
}

export async function recordedRun(
  { storage, keyring }: { storage: Storage; keyring: Keyring },
  tenantId: string,
  row: RunRow,
): Promise<RecordedRun | undefined> {
  const vault = keyring.vault(tenantId);
  const stored = requestOf(vault, row);
  if (!stored) return undefined;
  const tools = upgradeTools(await readToolset(storage, stored.toolset), stored);
  const sql = storage.tenant(tenantId);
  const entries = await readJournal(sql, vault, row);
  const ending = { status: row.status, error: (await readReply(sql, vault, row.plan_id))?.error };
  return { request: stored.request, tools, policy: stored.policy, entries, ending };
}

/** A tenant's runs, newest first and one at a time, from the database that the environment names. */
export async function* storedRuns(tenantId: string, environment = process.env): AsyncGenerator<StoredRun> {
  const settings = readSettings(environment);
  const keyring = await Keyring.from(settings);
  const storage = await openStorage(settings.storage);
  try {
    let cursor: string | undefined;
    do {
      const page = await readPage(storage.tenant(tenantId), RUNS, {}, { limit: 200, cursor });
      for (const row of page.items) {
        const journal = await recordedRun({ storage, keyring }, tenantId, row);
        yield { planId: row.plan_id, createdAt: row.created_at, journal };
      }
      cursor = page.next_cursor ?? undefined;
    } while (cursor);
  } finally {
    await storage.close();
  }
}
