import { z } from "zod";
import { DELIVERY_STATES } from "../../tools/delivery.ts";
import { Address, Domain, Id, Instant, Outcome, PageQuery, storableText, Timestamp, TraceId } from "./common.ts";
import { Findings } from "./traces.ts";

const period = {
  since: Instant.optional().describe("Inclusive."),
  until: Instant.optional().describe("Exclusive."),
};

const Flag = z.union([z.boolean(), z.stringbool({ truthy: ["true"], falsy: ["false"] })], "must be true or false");
const SenderHash = z.string().regex(/^[0-9a-f]{32}$/, "must be 32 lower-case hex digits");

export const AuditFilter = z.strictObject({
  outcome: Outcome.optional(),
  tool_name: storableText(200).optional(),
  trace_id: TraceId.optional(),
  plan_id: Id.optional(),
  log_id: Id.optional(),
  rule: storableText(200).optional().describe("Any rule that fired, notes included."),
  user: Address.optional(),
  sender: Address.optional().describe("The call acts on this sender's record, or their text decided it."),
  sender_hash: SenderHash.optional().describe("The same, by the hash that a row gives."),
  sender_domain: storableText(255).optional().describe("The same, for anyone at this domain."),
  source_email_id: Id.optional(),
  trust_list_bypass: Flag.optional(),
  ciso_audit_id: Id.optional().describe("The call relied on this entry of the trust list."),
  held: Flag.optional(),
  ...period,
});
export type AuditFilter = z.output<typeof AuditFilter>;

export const AuditQuery = AuditFilter.extend(PageQuery.shape);
export type AuditQuery = z.input<typeof AuditQuery>;

export const AuditExportQuery = AuditFilter.extend({ format: z.enum(["ndjson", "csv"]).default("ndjson") });
export type AuditExportQuery = z.input<typeof AuditExportQuery>;

export const Sender = z.object({
  hash: z.string().describe("A keyed hash of the address."),
  domain: z.string().nullable().describe("Or a page's origin. An account has none."),
  verified: z.boolean().describe("If not, anyone could have claimed the address."),
});
export type Sender = z.output<typeof Sender>;

/** What became of a call. Only the first three mean that it ran on this row's verdict. */
export const Fate = z.enum([
  "made",
  "failed",
  "unknown",
  "stopped",
  "waiting",
  "approved",
  "judged_again",
  "denied",
  "dropped",
  "lapsed",
]);
export type Fate = z.output<typeof Fate>;

export const AuditRow = z.object({
  log_id: Id,
  tenant_id: Id,
  session_id: Id.nullable(),
  plan_id: Id,
  tool_name: z.string(),
  outcome: Outcome,
  variables_referenced: z
    .array(z.string())
    .describe("The first 100. /runs/{plan_id}/trace/{log_id}/variables has all."),
  blocked_reason: z.string().nullable().describe("Why the call was blocked or marked."),
  source_email_id: Id.nullable(),
  trust_list_bypass: z.boolean(),
  trace_id: TraceId.nullable(),
  created_at: Timestamp,
  user_address: z.string().nullable(),
  rule: z.string().nullable(),
  policy_name: z.string().nullable(),
  policy_revision: z.string().nullable(),
  sender_domain: z.string().nullable().describe("Of the record that the call acts on."),
  ciso_audit_ids: z.array(Id).describe("The trust-list changes that allowed a bypass."),
  approval_id: Id.nullable(),
  held: z.boolean().describe("Judged, and not made. If it is made later, that has a row of its own."),
  record_kind: z.string().nullable().describe("The record that the call acts on."),
  record_id: z.string().nullable().describe("A mail's id, or a hash of any other record's."),
  sender_hash: z.string().nullable(),
  sender_verified: z.boolean().nullable(),
  decided_by: z
    .array(Sender)
    .nullable()
    .describe(
      "The outsiders whose text decided it. In a large run it may name more than did. It leaves out one who had a say only through a branch that was not taken. Null in a row from before migration 21.",
    ),
  decided_by_more: z.boolean().describe("There are others. /audit-log/{log_id}/senders has all."),
  edited: z.boolean().describe("The user changed its arguments."),
  signatures: z.array(z.object({ role: z.string(), by: z.string() })).describe("Who approved it, other than the user."),
  fate: Fate.nullable().describe(
    "What has become of the call. It ran on this verdict if `made`, `failed` or `unknown`, and has a later row if `approved` or `judged_again`. It was never made if `stopped`, `denied`, `dropped` or `lapsed`. Null if it was allowed, and no result is on record.",
  ),
  delivery: z.enum(DELIVERY_STATES).nullable().describe("Where a sent mail is now."),
  follows: Id.nullable().describe("The earlier row of the same call."),
  followed_by: Id.nullable().describe("Its later row."),
  variable_count: z.number().describe("How many variables the call referred to."),
  findings: Findings.nullable().describe("What the rules said, strictest first. Null in a row of an older version."),
});
export type AuditRow = z.output<typeof AuditRow>;

export const EventKind = z.enum([
  "email.camel_plan_built",
  "email.camel_quarantined_extracted",
  "email.camel_executed",
  "email.camel_blocked",
  "email.camel_failed",
  "email.camel_trust_list_changed",
  "email.camel_user_erased",
  "email.camel_approval_decided",
  "email.camel_account_connected",
  "email.camel_account_disconnected",
]);
export type EventKind = z.output<typeof EventKind>;

export const EventQuery = PageQuery.extend({
  kind: EventKind.optional(),
  trace_id: TraceId.optional(),
  plan_id: Id.optional(),
  ...period,
});
export type EventQuery = z.input<typeof EventQuery>;

export const AuditEvent = z.object({
  event_id: Id,
  kind: EventKind.describe(
    "`camel_blocked` also covers a denial, and `camel_failed` a rejected or cancelled run and a rule that threw.",
  ),
  plan_id: Id.nullable(),
  trace_id: TraceId,
  user_address: z.string(),
  body: z.record(z.string(), z.unknown()).describe("It holds a value only as its HMAC-SHA-256 under the tenant's key."),
  created_at: Timestamp,
});
export type AuditEvent = z.output<typeof AuditEvent>;

export const OverviewQuery = z.strictObject({
  ...period,
  bucket: z.enum(["hour", "day"]).optional().describe("Default: hours for up to three days, else days."),
});
export type OverviewQuery = z.input<typeof OverviewQuery>;

const Counts = z.record(Outcome, z.number());
export type Counts = z.output<typeof Counts>;
const Ranked = z.object({ name: z.string(), counts: z.record(Outcome.exclude(["safe"]), z.number()) });
const Ranking = z.array(Ranked);

export const Overview = z.object({
  since: Timestamp,
  until: Timestamp,
  bucket: z.enum(["hour", "day"]),
  totals: Counts,
  held: z.number().describe("Calls that were allowed but held. No other figure counts them."),
  series: z.array(z.object({ start: Timestamp, counts: Counts })).describe("Every bucket in UTC, oldest first."),
  rules: Ranking.describe(
    "The top ten by calls stopped, then by calls marked, as are the next two. Safe calls rank nothing.",
  ),
  tools: Ranking,
  sender_domains: z
    .array(
      Ranked.extend({ unverified: z.number().describe("In how many of those calls the sender was not verified.") }),
    )
    .describe("By the calls that the text of one domain alone decided."),
});
export type Overview = z.output<typeof Overview>;

const Scope = z.enum(["read_only", "full"]);
const Reason = storableText(2000).trim().min(1);

export const TrustChange = z.discriminatedUnion("action", [
  z.strictObject({ action: z.literal("add"), domain: Domain, op_scope: Scope, expires_at: Instant, reason: Reason }),
  z.strictObject({
    action: z.literal("remove"),
    domain: Domain,
    op_scope: Scope.optional(),
    expires_at: Instant.nullish(),
    reason: Reason.optional(),
  }),
]);
export type TrustChange = z.output<typeof TrustChange>;

const TrustEntry = z.object({
  domain: z.string(),
  op_scope: Scope,
  expires_at: Timestamp,
  reason: z.string(),
  ciso_audit_id: Id,
  changed_by: z.string(),
  created_at: Timestamp,
});

export const TrustedDomain = TrustEntry.extend({
  effective: z.boolean().describe("False for a shared mail provider or a public suffix, which lets nothing through."),
  no_effect_reason: z.string().nullable(),
});
export type TrustedDomain = z.output<typeof TrustedDomain>;

/** One change. A removal gives the scope and expiry of the entry that it removed. */
export const TrustRecord = TrustEntry.extend({ action: z.enum(["add", "remove"]), reason: z.string().nullable() });
export type TrustRecord = z.output<typeof TrustRecord>;
