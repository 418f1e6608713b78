/** Gives a new run its row, and fetches the mail that its request names, in one statement. */
import { identify } from "../../../policies/index.ts";
import { mailboxOf } from "../../mail/database/keys.ts";
import { MAIL_COLUMNS, type MailRow, storedMailOf } from "../../mail/database/rows.ts";
import { mergeable } from "../../storage/index.ts";
import type { Context } from "../context.ts";
import { notFound } from "../refusal.ts";
import { mailIdOrNull } from "./batch.ts";
import { checkTokenBudget } from "./budget.ts";
import type { Idempotency } from "./idempotency.ts";
import type { HeldRun, StoredRequest } from "./records.ts";

const INPUTS = {
  plan_id: "uuid",
  user_address: "text",
  session_id: "uuid",
  trace_id: "text",
  token: "uuid",
  lease_seconds: "float8",
  idempotency_key: "text",
  request: "bytea",
  most_runs: "float8",
  email_id: "uuid",
  mailbox: "text",
} as const;

// The count does not see this statement's own rows, so each run adds its place among them. A repeat of an idempotency
// key will get no row, and so takes no place. `OFFSET 0` keeps a lookup from being planned as a join or a scan.
const ADMIT = mergeable(
  INPUTS,
  (given) => `
  WITH given AS ${given}, asked AS (
    SELECT * FROM given LEFT JOIN LATERAL (
      SELECT ${MAIL_COLUMNS} FROM mail WHERE id = email_id AND owner IS NOT DISTINCT FROM mailbox OFFSET 0
    ) AS mail ON true
  ), valid AS (
    SELECT * FROM asked WHERE id IS NOT DISTINCT FROM email_id
  ), placed AS (
    SELECT *, row_number() OVER () AS place FROM valid
    WHERE idempotency_key IS NULL OR NOT EXISTS (
      SELECT FROM (
        SELECT user_address, idempotency_key FROM valid AS earlier WHERE earlier.caller < valid.caller
        UNION ALL SELECT user_address, idempotency_key FROM camel_runs
      ) AS used
      WHERE used.user_address = valid.user_address AND used.idempotency_key = valid.idempotency_key OFFSET 0
    )
  ), inserted AS (
    INSERT INTO camel_runs
      (plan_id, tenant_id, user_address, session_id, trace_id, lease_token, lease_until, idempotency_key, request)
    SELECT plan_id, camel_tenant(), user_address, session_id, trace_id, token,
      now() + make_interval(secs => lease_seconds), idempotency_key, request
    FROM placed
    WHERE (SELECT count(*) FROM camel_runs WHERE status = 'running') + place <= most_runs
    ON CONFLICT DO NOTHING RETURNING plan_id
  )
  SELECT caller, plan_id = ANY (ARRAY(SELECT plan_id FROM inserted)) AS admitted, ${MAIL_COLUMNS} FROM asked`,
);

type Admission = { readonly admitted: boolean } & (MailRow | { readonly id: null });

const noSuchMail = (): Error => notFound("mail (email_id)");

/** Nothing, if the tenant has no room for the run or its idempotency key has just been taken. */
export async function admit(context: Context, run: HeldRun, idempotency?: Idempotency): Promise<HeldRun | undefined> {
  const { storage, keyring, settings } = context;
  const { ids, owner, request } = run;
  const { policy, budgets } = context.config.tenant(owner.tenantId);
  const sql = storage.tenant(owner.tenantId);
  await checkTokenBudget(sql, budgets.tokensPerDay);
  const emailId = mailIdOrNull(request.emailId);
  if (request.emailId !== undefined && emailId === null) throw noSuchMail();

  const stored: StoredRequest = {
    request,
    toolset: context.toolsetOf(owner.tenantId).digest,
    policy: identify(policy),
    bodyDigest: idempotency?.body,
  };
  const query = ADMIT({
    plan_id: ids.plan_id,
    user_address: owner.address,
    session_id: ids.session_id,
    trace_id: ids.trace_id,
    token: run.token,
    lease_seconds: settings.CAMEL_LEASE_SECONDS,
    idempotency_key: idempotency?.key,
    request: keyring.vault(owner.tenantId).seal(`request ${ids.plan_id}`, stored),
    most_runs: budgets.concurrentRuns,
    email_id: emailId,
    mailbox: mailboxOf(owner.tenantId, request.user.address).owner,
  });
  const [row] = (await sql.query<Admission>(...query)) as [Admission];
  if (row.id !== emailId) throw noSuchMail();
  return row.admitted ? { mail: row.id === null ? undefined : storedMailOf(row), ...run } : undefined;
}
