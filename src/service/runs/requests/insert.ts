/** Gives a new run its row, and fetches the mail that its request names and its user's signature, in one statement. */
import { identify } from "../../../../policies/index.ts";
import { mailboxOf } from "../../../mail/database/keys.ts";
import { type MailRow, storedMailOf } from "../../../mail/database/rows.ts";
import { type SenderRow, senderOf } from "../../../mail/database/senders.ts";
import { JOURNAL_VERSION } from "../../../runs/journal/exported.ts";
import type { Sql } from "../../../storage/index.ts";
import type { Context } from "../../context.ts";
import { notFound } from "../../refusal.ts";
import { checkTokenBudget } from "../execution/token-budget.ts";
import { mailIdOrNull } from "../persistence/log-row.ts";
import type { HeldRun, StoredRequest } from "../persistence/records.ts";
import type { Idempotency } from "./idempotency.ts";

/** A longer mail is left for the run to read when there is memory for it. */
const LONGEST_MAIL_BYTES = 64 * 1024;

const START = `SELECT * FROM camel_start_run($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, ${LONGEST_MAIL_BYTES})`;

type Started = { readonly inserted: boolean } & SenderRow & Partial<MailRow>;

const noSuchMail = (): Error => notFound("mail (email_id)");

/** Nothing, if the tenant has no room for the run or its idempotency key has just been taken. */
export async function insertRun(
  context: Context,
  sql: Sql,
  run: HeldRun,
  idempotency?: Idempotency,
): Promise<HeldRun | undefined> {
  const { keyring, settings } = context;
  const { ids, owner, request } = run;
  const { policy, budgets } = context.config.tenant(owner.tenantId);
  await checkTokenBudget(sql, budgets.tokensPerDay);
  const emailId = mailIdOrNull(request.emailId);
  if (request.emailId !== undefined && emailId === null) throw noSuchMail();

  const stored: StoredRequest = {
    version: JOURNAL_VERSION,
    request,
    toolset: context.toolsetOf(owner.tenantId).digest,
    policy: identify(policy),
    bodyDigest: idempotency?.body,
  };
  const values = [
    ids.plan_id,
    owner.address,
    ids.session_id,
    ids.trace_id,
    run.token,
    settings.CAMEL_LEASE_SECONDS,
    idempotency?.key,
    keyring.vault(owner.tenantId).seal(`request ${ids.plan_id}`, stored),
    budgets.concurrentRuns,
    mailboxOf(owner.tenantId, request.user.address).owner,
    emailId,
  ];
  const [row] = await sql.query<Started>(START, values);
  if (!row) throw noSuchMail();
  if (!row.inserted) return undefined;
  return { mail: row.content ? storedMailOf(row as MailRow) : undefined, sender: senderOf(row, request.user), ...run };
}
