/** The CISO's queries over a million audit rows of one tenant, through HTTP, and what many senders add to the log. */
import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { AuditQuery } from "../../src/client/index.ts";
import { receiveExistingRows } from "../../src/service/audit/chain/receipts.ts";
import { verifyChain } from "../../src/service/audit/chain/verify.ts";
import { openAuditKeys } from "../../src/service/audit/keys.ts";
import { Keyring } from "../../src/service/keys/keyring.ts";
import { openStorage } from "../../src/storage/index.ts";
import { insertingAuditRows } from "../support/audit-rows.ts";
import { queryOnce } from "../support/postgres-server.ts";
import { type Callers, mailFrom } from "../support/service-callers.ts";
import { completed, milliseconds, rounded } from "./measure.ts";
import { load } from "./service-load.ts";

const ROWS = 1_000_000;

/** Two calls a second, three to a run: 80% safe, 15% marked and 5% blocked, with a rare error. One sender has a tenth. */
const seed = (tenantId: string, rows: number) =>
  insertingAuditRows(
    `log_id, tenant_id, session_id, plan_id, tool_name, outcome, blocked_reason, source_email_id, trace_id, created_at,
     user_address, rule, policy_name, policy_revision, journal_entry, sender_domain, sender_hash, sender_verified,
     attributed_domain, attributed_verified, decided_by, terms`,
    `SELECT gen_random_uuid(), '${tenantId}', run::uuid, run::uuid, 'email.tool' || n % 17, outcome,
       CASE WHEN outcome <> 'safe' THEN 'Q-LLM variable referenced in ''to'' field but source email had different sender domain.' END,
       run::uuid, run, now() - (${rows} - n) * interval '0.5 seconds', 'user' || n % 200 || '@acme.example',
       rule, 'default', '0123456789ab', n % 3, domain, md5(domain), true, domain, true, '[]',
       array_remove(ARRAY['sender ' || md5(domain), 'domain ' || domain, 'rule ' || rule], NULL)
     FROM generate_series(1, ${rows}) n, md5((n / 3)::text) run, LATERAL (SELECT CASE
       WHEN n % 100003 = 0 THEN 'error' WHEN n % 20 = 0 THEN 'hard_blocked' WHEN n % 20 < 4 THEN 'suspicious_marked' ELSE 'safe'
     END AS outcome) verdict, LATERAL (SELECT
       CASE WHEN outcome <> 'safe' THEN 'P' || n % 9 + 1 END AS rule,
       CASE WHEN n % 10 = 1 THEN 'busy.example' WHEN n % 3 > 0 THEN 'sender' || n % 4999 || '.example' END AS domain) named`,
  );

export async function fillAuditLog(url: string, tenantId: string, rows = ROWS) {
  await queryOnce(url, seed(tenantId, rows));
  await queryOnce(url, "VACUUM ANALYZE");
}

const md5 = (text: string) => createHash("md5").update(text).digest("hex");

/** The subjects of all the mails decide each call. */
async function manySenders(url: string, { researcher }: Callers, mails: number, calls: number) {
  const program = `const chosen = email.search({ limit: ${mails} }).filter((mail) => mail.subject.includes("rder"));
    for (const { id } of chosen.slice(0, ${calls})) email.thread({ id });`;
  const stored = () =>
    queryOnce(
      url,
      `SELECT (SELECT count(*) FROM camel_audit_groups)::int AS groups, pg_total_relation_size('camel_audit_log')::float8
      + pg_total_relation_size('camel_audit_groups') + pg_total_relation_size('camel_audit_terms') AS bytes`,
    );
  const [before] = await stored();
  completed(await researcher.execute({ program, tools_available: ["email.search", "email.thread"] }));
  const [after] = await stored();
  return { groups: after.groups - before.groups, MB: rounded((after.bytes - before.bytes) / 1e6) };
}

export async function auditFigures(url: string, as: Callers, spentMs: () => number) {
  const { ciso, tenantId } = as;
  const figures: Record<string, object> = {};
  let next = 0;
  const addMail = () => as.genie.addMessage(mailFrom(`s${next}@d${next++}.example`, "Hello."));
  await load(4, { count: 10_000 }, () => addMail().then(() => "ok"));
  for (const [mails, calls] of [
    [5000, 500],
    [10_000, 500],
    [10_000, 900],
  ])
    figures[`${mails} senders decide ${calls} calls`] = await manySenders(url, as, mails, calls);
  const [{ log_id }] = (await ciso.auditLog({ limit: 1 })).items;
  const deciders = (await ciso.decidedBy(log_id)).items;
  if (deciders.length !== 10_000) throw new Error(`${deciders.length} senders are on record.`);

  await fillAuditLog(url, tenantId);
  const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();
  const [old] = (await ciso.auditLog({ until: daysAgo(5), limit: 1 })).items;
  const filters: Record<string, AuditQuery> = {
    "first page": {},
    "a page five days deep": { cursor: old.log_id },
    "common outcome, deep": { outcome: "safe", cursor: old.log_id },
    "rare outcome": { outcome: "error" },
    tool: { tool_name: "email.tool3" },
    "tool that is never called": { tool_name: "none" },
    "tool and outcome": { tool_name: "email.tool3", outcome: "error" },
    trace: { trace_id: String(old.trace_id) },
    period: { since: daysAgo(3), until: daysAgo(2), outcome: "hard_blocked" },
    user: { user: "user7@acme.example" },
    "source mail": { source_email_id: String(old.source_email_id) },
    bypass: { trust_list_bypass: true },
    held: { held: true },
    "sender, this week": { sender_hash: md5("sender7.example"), since: daysAgo(7) },
    "sender of a tenth, deep": { sender_hash: md5("busy.example"), cursor: old.log_id },
    "sender among 10,000": { sender: "s7@d7.example", since: daysAgo(7) },
    "unknown sender": { sender: "nobody@nowhere.example" },
    "sender's domain": { sender_domain: "sender7.example" },
    rule: { rule: "P3" },
    "rule and an outcome that it never gives": { rule: "P3", outcome: "safe" },
    "rule, tool and sender": { rule: "P3", tool_name: "email.tool3", sender_domain: "sender7.example" },
  };
  const timed = async (ask: () => Promise<unknown>) => {
    const before = spentMs();
    const [{ p50, p99 }] = await load(1, { count: 11 }, () => ask().then(() => "ok"));
    return { "median ms": p50, "second worst ms": p99, "processor ms": rounded((spentMs() - before) / 11) };
  };
  for (const [name, filter] of Object.entries(filters))
    figures[name] = { ...(await timed(() => ciso.auditLog(filter))), rows: (await ciso.auditLog(filter)).items.length };
  figures.overview = await timed(() => ciso.overview());
  return figures;
}

/** As after an upgrade: every row gets a receipt, and the running replica seals them. */
export async function chainFigures(url: string, secret: string, { tenantId }: Callers) {
  await fillAuditLog(url, tenantId);
  const storage = await openStorage({ url });
  const keys = await openAuditKeys(storage, new Keyring([secret]));
  const seconds = async (work: () => Promise<unknown>) => ({ seconds: rounded((await milliseconds(work)) / 1000) });
  try {
    return {
      "list the rows": await seconds(() => storage.asWorker((sql) => receiveExistingRows(sql, keys))),
      "seal them": await seconds(async () => {
        while ((await queryOnce(url, "SELECT FROM camel_receipts LIMIT 1")).length > 0) await sleep(500);
      }),
      verify: await seconds(async () => {
        const { intact, problems } = await verifyChain(storage, tenantId, keys.of(tenantId));
        if (intact !== ROWS || problems.length > 0) throw new Error(`${intact} rows are intact.`);
      }),
    };
  } finally {
    await storage.close();
  }
}
