/** A connection to an IMAP account, and what can go wrong with it. */
import { ImapFlow } from "imapflow";
import type { Database, Sql } from "../../storage/database.ts";
import type { Mailbox } from "../database/keys.ts";
import type { Problem } from "../errors.ts";
import { isLoopback } from "../settings.ts";
import type { Folders } from "./folders.ts";

export type Credentials = { readonly password: string } | { readonly accessToken: string };

export interface Account {
  /** `imap://` or `imaps://`, with the user name. */
  readonly url: URL;
  /** Asked at each login. It throws a `LoginRefusedError` if there will be none. */
  credentials(): Promise<Credentials>;
}

export interface SyncReport {
  received: number;
  /** Mails whose state changed because it had on the server, and the other way round. */
  pulled: number;
  pushed: number;
  /** Drafts and copies of sent mail. */
  uploaded: number;
  readonly failed: Problem[];
}

/** What one pass over an account works with. */
export interface Pass {
  readonly imap: ImapFlow;
  readonly folders: Folders;
  readonly database: Database;
  readonly sql: Sql;
  readonly mailbox: Mailbox;
  readonly authservId?: string;
  readonly report: SyncReport;
  /** Messages at which the server hung up, by folder and UID, and how often. */
  readonly hangUps: Map<string, number>;
  /** False for a folder, by its id, that the server would not open. */
  readonly isReadable: (folder: string) => boolean;
  /** Told when a message has left a folder, and when one that arrives is a mail that was stored before. */
  onDeparture(): void;
  onRecognition(): void;
}

/** Trying again will not help. */
export class LoginRefusedError extends Error {
  override readonly name = "LoginRefusedError";
}

/** The server asks for a rest. */
export class ThrottledError extends Error {
  override readonly name = "ThrottledError";
  /** How long for, if it says. */
  readonly seconds: number;

  constructor(fault: ImapFault) {
    super("The IMAP server is throttling this account.");
    this.seconds = Math.ceil((fault.throttleReset ?? 0) / 1000);
  }
}

/** What imapflow adds to an error. */
export interface ImapFault extends Error {
  readonly authenticationFailed?: boolean;
  readonly serverResponseCode?: string;
  readonly responseStatus?: string;
  readonly responseText?: string;
  readonly response?: unknown;
  readonly throttleReset?: number;
}

/** Gmail and Exchange give no response code for these, only words. */
const THROTTLING =
  /too many (simultaneous|concurrent|connections|requests|commands)|authenticated but not connected|throttl|bandwidth limit|rate limit|maximum number of connections/i;
/** RFC 5530. At the login, none of them says that the password is wrong. */
const PASSING_TROUBLE = ["UNAVAILABLE", "LIMIT", "INUSE", "SERVERBUG", "OVERQUOTA"];

export const isThrottling = ({ responseText, response }: ImapFault): boolean =>
  THROTTLING.test(`${responseText} ${typeof response === "string" ? response : ""}`);

/** imapflow answers many a failed command with a bare `false`, and tells only its logger why. */
const lastFaults = new WeakMap<ImapFlow, ImapFault>();

/** Call it after a command, to end the pass if the connection is lost or the server asked for a rest. */
export function checkConnection(imap: ImapFlow): void {
  const fault = lastFaults.get(imap);
  lastFaults.delete(imap);
  if (fault && isThrottling(fault)) throw new ThrottledError(fault);
  if (!imap.usable) throw new Error("The connection was lost.");
}

/** imapflow answers `false` for a refusal, which is reported, and for a lost or throttled connection, which is retried. */
export function succeeded(pass: Pass, answer: unknown, where: string, what: string): boolean {
  if (!answer) checkConnection(pass.imap);
  if (!answer) pass.report.failed.push({ where, reason: `The server refused to ${what}.` });
  return Boolean(answer);
}

/** Otherwise to expunge one message is to expunge all that the user has marked as deleted. */
export const canExpungeByUid = (imap: ImapFlow): boolean => imap.capabilities.has("UIDPLUS");

export async function connect(account: Account, signal?: AbortSignal): Promise<ImapFlow> {
  const { url } = account;
  const given = await account.credentials();
  signal?.throwIfAborted();
  const secure = url.protocol === "imaps:";
  const user = decodeURIComponent(url.username);
  const ignore = (): void => {};
  const remember = ({ err }: { err?: ImapFault }): void => void (err && lastFaults.set(imap, err));
  const imap: ImapFlow = new ImapFlow({
    host: url.hostname.replace(/^\[|\]$/g, ""),
    port: Number(url.port) || (secure ? 993 : 143),
    secure,
    doSTARTTLS: secure ? undefined : !isLoopback(url),
    auth: "accessToken" in given ? { user, accessToken: given.accessToken } : { user, pass: given.password },
    disableAutoIdle: true,
    // Its buffers would be most of what an idle account costs.
    disableCompression: true,
    logger: { trace: ignore, debug: ignore, info: ignore, warn: remember, error: remember, fatal: remember },
  });
  // A broken connection also fails the command in hand, which is where it is reported.
  imap.on("error", () => {});
  const hangUp = (): void => imap.close();
  signal?.addEventListener("abort", hangUp);
  imap.once("close", () => signal?.removeEventListener("abort", hangUp));
  await imap.connect().catch((error: ImapFault) => {
    imap.close();
    if (isThrottling(error)) throw new ThrottledError(error);
    const passing =
      PASSING_TROUBLE.includes(error.serverResponseCode ?? "") || /temporar/i.test(`${error.responseText}`);
    const refused = error.authenticationFailed && !passing;
    if (refused) throw new LoginRefusedError(`${url.hostname} refused the login of ${user}.`);
    throw new Error(`Cannot connect to ${url.host} (${error.message}).`);
  });
  return imap;
}

export const emptyReport = (): SyncReport => ({ received: 0, pulled: 0, pushed: 0, uploaded: 0, failed: [] });
