/** One account's sync, from when this replica takes it until it stops, with what its user is told on the way. */
import type { AccountProblem } from "../../client/schemas/index.ts";
import { mailboxOf } from "../../mail/database/keys.ts";
import { type Follower, follow, LoginRefusedError, type SyncState } from "../../mail/imap/index.ts";
import { ThrottledError } from "../../mail/imap/session.ts";
import type { Context } from "../context.ts";
import { type Credential, credentialOf } from "./credentials.ts";
import { imapAccount, mailProviderOf } from "./mail-login.ts";
import { AccountError } from "./problems.ts";
import { type AccountId, type AccountRow, markRevoked, readAccount } from "./rows.ts";

/** A server may keep a session open after its token is revoked, and a replica may die between a write and its wake. */
const CHECK_MS = 600_000;
const LONGEST_REST_SECONDS = 900;

const RECORD_PROGRESS =
  "UPDATE accounts SET problem = NULL, failures = 0, synced_at = CASE WHEN $2 THEN now() END WHERE account_id = $1";

/** Each failure in a row doubles the rest. The first is not shown, since a token may just have been too old. */
const LET_GO = `
  UPDATE accounts SET holder = NULL, failures = failures + 1, problem = CASE WHEN failures > 0 THEN $3 ELSE problem END,
    held_until = now() + interval '1 second' * least(2 ^ least(failures, 10) - 1, ${LONGEST_REST_SECONDS})
  WHERE account_id = $1 AND holder = $2`;

function problemOf(error: unknown): AccountProblem {
  if (error instanceof AccountError) return error.code;
  if (error instanceof LoginRefusedError) return "login-refused";
  return error instanceof ThrottledError ? "throttled" : "unreachable";
}

export class AccountSync {
  /** Never rejects. */
  readonly ended: Promise<void>;
  readonly #context: Context;
  readonly #id: AccountId;
  readonly #holder: string;
  readonly #stopping = new AbortController();
  #follower: Follower | undefined;
  #changes = 0;
  #lastUsed: Credential | undefined;

  constructor(context: Context, id: AccountId, holder: string) {
    this.#context = context;
    this.#id = id;
    this.#holder = holder;
    this.ended = this.#follow()
      .catch((error) => this.#letGo(error))
      .catch((error) => context.log.warn({ ...id, err: error }, "An account's failure could not be recorded."));
  }

  /** `changes` counts the writes to the mailbox, on any replica. */
  pushUpTo(changes: number): void {
    if (changes !== this.#changes) this.#follower?.wake();
    this.#changes = changes;
  }

  stop(): void {
    this.#stopping.abort();
  }

  async #follow(): Promise<void> {
    const context = this.#context;
    const row = await readAccount(context, this.#id);
    if (!row) return;
    const provider = mailProviderOf(context, row);
    const credential = async (): Promise<Credential> => {
      this.#lastUsed = await credentialOf(context, this.#id);
      return this.#lastUsed;
    };
    const follower = follow(
      {
        database: context.storage.holding(row.account_id, this.#holder),
        mailbox: mailboxOf(row.tenant_id, row.user_address),
        account: imapAccount(provider, row.user_address, credential),
        authservId: provider.authservId ?? context.mail.authservId,
        signal: this.#stopping.signal,
      },
      { onState: (state) => this.#record(row, state) },
    );
    this.#follower = follower;
    // A credential that is found to be revoked is marked so, which ends this replica's hold.
    let check: Promise<void> | undefined;
    const checks = setInterval(() => {
      check = credentialOf(context, this.#id).then(follower.wake, () => {});
    }, CHECK_MS);
    try {
      await follower.ended;
    } finally {
      clearInterval(checks);
      // A refresh that is under way must be stored before the database is closed.
      await check;
    }
  }

  async #record({ account_id, tenant_id }: AccountRow, state: SyncState): Promise<void> {
    const { storage, log } = this.#context;
    const sql = storage.holding(account_id, this.#holder).tenant(tenant_id);
    if (state.status === "failing") {
      const problem = problemOf(state.error);
      log.warn({ ...this.#id, problem, err: state.error }, "An account's sync failed, and will be tried again.");
      await sql.query("UPDATE accounts SET problem = $2 WHERE account_id = $1", [account_id, problem]);
      return;
    }
    const failed = state.report.failed.length;
    if (failed > 0) log.warn({ ...this.#id, failed }, "Some of an account's mail could not be synced.");
    await sql.query(RECORD_PROGRESS, [account_id, state.status === "idle"]);
  }

  async #letGo(error: unknown): Promise<void> {
    const context = this.#context;
    const { account_id, tenant_id } = this.#id;
    const problem = problemOf(error);
    context.log.warn({ ...this.#id, problem, err: error }, "An account's sync has stopped.");
    const refused = problem === "login-refused" ? this.#lastUsed : undefined;
    // Trying a wrong password again could lock the user out of their own mail.
    if (refused?.kind === "password") await markRevoked(context, this.#id);
    // Only the provider knows whether the grant is gone.
    if (refused?.kind === "token") await credentialOf(context, this.#id, refused.value).catch(() => {});
    await context.storage.tenant(tenant_id).query(LET_GO, [account_id, this.#holder, problem]);
  }
}
