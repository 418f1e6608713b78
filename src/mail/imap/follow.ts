/**
 * Follows an account over one connection. Between passes it waits in IDLE on the inbox, and a pass is made when the
 * server has news, when the caller has changes to push, or when it is time to look at the other folders.
 */
import { setTimeout as sleep } from "node:timers/promises";
import type { ImapFlow } from "imapflow";
import {
  checkConnection,
  connect,
  emptyReport,
  LoginRefusedError,
  type SyncReport,
  ThrottledError,
} from "./session.ts";
import { Sync, type SyncRequest } from "./sync.ts";

export type SyncState =
  /** `syncing` while older mail remains to be fetched. */
  | { readonly status: "syncing" | "idle"; readonly report: SyncReport }
  | { readonly status: "failing"; readonly error: Error; readonly retrySeconds: number };

export interface FollowOptions {
  /** How often the other folders are looked at. Default: 30. */
  readonly intervalSeconds?: number;
  /** Called at each failure, at each change of status, and after each pass that did something. */
  onState?(state: SyncState): void | Promise<void>;
}

export interface Follower {
  /** Says that there may be changes to push. The database is not looked at otherwise. */
  readonly wake: () => void;
  /** Resolves once the signal has stopped it. Only a `LoginRefusedError` rejects it. */
  readonly ended: Promise<void>;
}

const LONGEST_REST_SECONDS = 900;
/** RFC 2177 lets a server drop an IDLE after 30 minutes, and routers forget a silent connection sooner. */
const LONGEST_IDLE_MS = 240_000;
/** Servers end a session when its token expires. After this long that is no fault. */
const SETTLED_MS = 60_000;

const FILING_DELAY_MS = 60_000;

const didSomething = ({ failed, ...counts }: SyncReport): boolean =>
  failed.length > 0 || Object.values(counts).some((count) => count > 0);

/** Each failure in a row doubles the wait: from the interval if the server throttles, and otherwise up to it. */
function restAfter(error: Error, failures: number, intervalSeconds: number): number {
  const doubled = 2 ** Math.min(failures - 1, 20);
  if (!(error instanceof ThrottledError)) return Math.min(doubled, intervalSeconds);
  return Math.max(intervalSeconds, Math.min(Math.max(error.seconds, intervalSeconds * doubled), LONGEST_REST_SECONDS));
}

export function follow(request: SyncRequest, { intervalSeconds = 30, onState }: FollowOptions = {}): Follower {
  const { signal } = request;
  const sync = new Sync(request, FILING_DELAY_MS);
  let isPassWanted = false;
  let endWait = (): void => {};
  let status: SyncState["status"] | undefined;
  let failures = 0;
  let workingSince = Number.POSITIVE_INFINITY;

  function wantPass(): void {
    isPassWanted = true;
    endWait();
  }

  async function tell(state: SyncState): Promise<void> {
    if (state.status === "failing" || state.status !== status || didSomething(state.report)) await onState?.(state);
    status = state.status;
  }

  async function idle(imap: ImapFlow): Promise<void> {
    if (isPassWanted) return;
    const woken = new Promise<void>((resolve) => (endWait = resolve));
    const renewal = setTimeout(wantPass, LONGEST_IDLE_MS);
    // The next command ends it.
    imap.idle().catch(() => {});
    await woken;
    clearTimeout(renewal);
  }

  async function overOneConnection(): Promise<never> {
    const imap = await connect(request.account, signal);
    const looking = setInterval(() => {
      sync.wantListing();
      wantPass();
    }, intervalSeconds * 1000);
    imap.on("flags", ({ path }) => sync.wantSurvey(path));
    imap.on("flags", wantPass).on("exists", wantPass).on("expunge", wantPass).on("close", wantPass);
    try {
      sync.wantPush();
      for (let report = emptyReport(); ; ) {
        isPassWanted = false;
        checkConnection(imap);
        const hasMore = await sync.pass(imap, report);
        if (hasMore && !sync.hasBacklog) continue;
        if (!hasMore) failures = 0;
        workingSince = Math.min(workingSince, Date.now());
        await tell({ status: hasMore ? "syncing" : "idle", report });
        report = emptyReport();
        if (!hasMore) await idle(imap);
      }
    } finally {
      clearInterval(looking);
      imap.close();
    }
  }

  async function untilStopped(): Promise<void> {
    while (!signal?.aborted) {
      workingSince = Number.POSITIVE_INFINITY;
      const error = await overOneConnection().catch((error: Error) => error);
      if (signal?.aborted) return;
      if (error instanceof LoginRefusedError) throw error;
      if (Date.now() - workingSince > SETTLED_MS && !(error instanceof ThrottledError)) continue;
      const retrySeconds = restAfter(error, ++failures, intervalSeconds);
      // The fault may be the database's, in which case the caller cannot record it either.
      await tell({ status: "failing", error, retrySeconds }).catch(() => {});
      await sleep(retrySeconds * 1000, undefined, { signal }).catch(() => {});
    }
  }

  function wake(): void {
    sync.wantPush();
    wantPass();
  }

  return { wake, ended: untilStopped() };
}
