/** Keeps a mailbox in step with an IMAP account. */
import { HungUpError } from "./fetch.ts";
import { type Account, connect, emptyReport, type SyncReport } from "./session.ts";
import { Sync, type SyncRequest } from "./sync.ts";

export { type Follower, follow, type SyncState } from "./follow.ts";
export { type Account, type Credentials, LoginRefusedError, type SyncReport } from "./session.ts";
export type { SyncRequest } from "./sync.ts";

/** Throws a `LoginRefusedError`, or an error that says why the server cannot be reached. */
export async function checkLogin(account: Account): Promise<void> {
  (await connect(account)).close();
}

const MOST_CONNECTIONS = 20;

/** Brings both sides into step. Some servers hang up at a message that they cannot read, so it connects again to get past it. */
export async function syncOnce(request: SyncRequest): Promise<SyncReport> {
  const report = emptyReport();
  const sync = new Sync(request);
  for (let connections = 1; ; connections++) {
    const imap = await connect(request.account, request.signal);
    try {
      while (await sync.pass(imap, report));
      await imap.logout();
      const failed = new Map(report.failed.map((each) => [each.where + each.reason, each]));
      return { ...report, failed: [...failed.values()] };
    } catch (error) {
      const mayHelp = error instanceof HungUpError && sync.hangUps.size > 0 && connections < MOST_CONNECTIONS;
      if (!mayHelp || request.signal?.aborted) throw error;
    } finally {
      imap.close();
    }
  }
}
