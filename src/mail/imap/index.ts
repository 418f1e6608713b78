/** Keeps a mailbox in step with an IMAP account. */

import { setTimeout } from "node:timers/promises";
import type { Database } from "../../storage/database.ts";
import type { Mailbox } from "../database/keys.ts";
import { HungUpError } from "./fetch.ts";
import { pullFlags, pullNewMail } from "./pull.ts";
import { pushChanges, uploadDrafts, uploadSentMail } from "./push.ts";
import {
  type Account,
  connect,
  Folders,
  type ImapFault,
  isThrottling,
  LoginRefusedError,
  type Pass,
  type SyncReport,
  ThrottledError,
} from "./session.ts";

export type { Account, SyncReport };

export interface SyncRequest {
  readonly database: Database;
  readonly mailbox: Mailbox;
  readonly account: Account;
  readonly authservId?: string;
  /** Ends the pass in hand at once. The next resumes it. */
  readonly signal?: AbortSignal;
}

async function overOneConnection(
  request: SyncRequest,
  quiet: Map<string, string>,
  { report, hangUps }: Pick<Pass, "report" | "hangUps">,
): Promise<void> {
  const { database, mailbox, account, authservId, signal } = request;
  const imap = await connect(account);
  const hangUp = (): void => imap.close();
  signal?.addEventListener("abort", hangUp);
  try {
    const folders = new Folders(imap, mailbox, account.url);
    const pass: Pass = {
      imap,
      folders,
      database,
      sql: database.tenant(mailbox.tenantId),
      mailbox,
      authservId,
      report,
      hangUps,
    };
    await folders.list();
    for (const folder of folders.followed()) await pullNewMail(pass, folder, quiet);
    await pushChanges(pass);
    for (const folder of folders.followed()) await pullFlags(pass, folder, quiet);
    await uploadDrafts(pass);
    await uploadSentMail(pass, quiet);
    await imap.logout();
  } catch (error) {
    throw isThrottling(error as ImapFault) ? new ThrottledError(error as ImapFault) : error;
  } finally {
    signal?.removeEventListener("abort", hangUp);
    imap.close();
  }
}

const MOST_CONNECTIONS = 20;

/** One pass. Some servers hang up at a message that they cannot read, so it connects again to get past such a one. */
export async function syncOnce(request: SyncRequest, quiet = new Map<string, string>()): Promise<SyncReport> {
  const report: SyncReport = { received: 0, pulled: 0, pushed: 0, uploaded: 0, failed: [] };
  const hangUps = new Map<string, number>();
  for (let connections = 1; ; connections++) {
    try {
      await overOneConnection(request, quiet, { report, hangUps });
      return {
        ...report,
        failed: [...new Map(report.failed.map((each) => [each.where + each.reason, each])).values()],
      };
    } catch (error) {
      const mayHelp = error instanceof HungUpError && hangUps.size > 0 && connections < MOST_CONNECTIONS;
      if (!mayHelp || request.signal?.aborted) throw error;
    }
  }
}

const LONGEST_REST_SECONDS = 900;

/**
 * Passes until the signal stops them. A failed one gives its error, and only a refused login ends the series. Each pass
 * in a row that the server throttles doubles the wait.
 */
export async function* follow(
  request: SyncRequest,
  intervalSeconds: number,
  onWait?: (seconds: number) => void,
): AsyncGenerator<SyncReport | Error> {
  const { signal } = request;
  const quiet = new Map<string, string>();
  let throttled = 0;
  while (!signal?.aborted) {
    const outcome = await syncOnce(request, quiet).catch((error: Error) => error);
    if (outcome instanceof LoginRefusedError) throw outcome;
    if (signal?.aborted) return;
    throttled = outcome instanceof ThrottledError ? throttled + 1 : 0;
    const rest =
      outcome instanceof ThrottledError
        ? Math.max(outcome.seconds, intervalSeconds * 2 ** Math.min(throttled - 1, 10))
        : 0;
    const seconds = Math.max(intervalSeconds, Math.min(rest, LONGEST_REST_SECONDS));
    onWait?.(seconds);
    yield outcome;
    await setTimeout(seconds * 1000, undefined, { signal }).catch(() => {});
  }
}
