import { z } from "zod";
import { Domain, Id, Instant, Outcome, PageQuery, storableText, Timestamp, TraceId } from "./common.ts";
import { Findings } from "./traces.ts";

const period = {
  since: Instant.optional().describe("Inclusive."),
  until: Instant.optional().describe("Exclusive."),
};

export const AuditFilter = z.strictObject({
  outcome: Outcome.optional(),
  tool_name: storableText(200).optional(),
  trace_id: TraceId.optional(),
  plan_id: Id.optional(),
  log_id: Id.optional(),
  rule: storableText(200).optional(),
  sender_domain: storableText(255).optional(),
  ...period,
});
export type AuditFilter = z.output<typeof AuditFilter>;

export const AuditQuery = AuditFilter.extend(PageQuery.shape);
export type AuditQuery = z.input<typeof AuditQuery>;

export const AuditExportQuery = AuditFilter.extend({ format: z.enum(["ndjson", "csv"]).default("ndjson") });
export type AuditExportQuery = z.input<typeof AuditExportQuery>;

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
  sender_domain: z.string().nullable(),
  ciso_audit_ids: z.array(Id).describe("The trust-list changes that allowed a bypass."),
  approval_id: Id.nullable(),
  held: z.boolean().describe("Proposed, and not performed."),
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
  kind: EventKind,
  plan_id: Id.nullable(),
  trace_id: TraceId,
  user_address: z.string(),
  body: z.record(z.string(), z.unknown()),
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
const Ranking = z.array(z.object({ name: z.string(), counts: z.record(Outcome.exclude(["safe"]), z.number()) }));

export const Overview = z.object({
  since: Timestamp,
  until: Timestamp,
  bucket: z.enum(["hour", "day"]),
  totals: Counts,
  series: z.array(z.object({ start: Timestamp, counts: Counts })).describe("Every bucket in UTC, oldest first."),
  rules: Ranking.describe(
    "The top ten by calls stopped, then by calls marked, as are the next two. Safe calls rank nothing.",
  ),
  tools: Ranking,
  sender_domains: Ranking,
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
