/** Gives a new run its row, and fetches the mail that its request names, in one statement. */
import { identify } from "../../../../policies/index.ts";
import { mailboxOf } from "../../../mail/database/keys.ts";
import { type MailRow, storedMailOf, wholeUpTo } from "../../../mail/database/rows.ts";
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

const INSERT = "camel_insert_run($1, $2, $3, $4, $5, $6, $7, $8, $9) AS inserted";
const WITHOUT_MAIL = `SELECT ${INSERT}`;
const WITH_MAIL = `
  SELECT ${INSERT}, ${wholeUpTo(LONGEST_MAIL_BYTES)}
  FROM mail WHERE id = $10 AND owner IS NOT DISTINCT FROM $11`;

type Inserted = { readonly inserted: boolean } & Partial<MailRow>;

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
  ];
  const [row] = await (emailId === null
    ? sql.query<Inserted>(WITHOUT_MAIL, values)
    : sql.query<Inserted>(WITH_MAIL, [...values, emailId, mailboxOf(owner.tenantId, request.user.address).owner]));
  if (!row) throw noSuchMail();
  return row.inserted ? { mail: row.content ? storedMailOf(row as MailRow) : undefined, ...run } : undefined;
}
