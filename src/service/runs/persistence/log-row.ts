/** A verdict as a row of `camel_audit_log`, less what its run's other rows have too. */
import { randomUUID } from "node:crypto";
import type { AuditRow } from "../../../client/schemas/index.ts";
import { isUuid } from "../../../mail/ids.ts";
import type { VerdictEntry } from "../../../runs/journal/entries.ts";
import type { Parties } from "../../audit/senders.ts";
import { storableText } from "../../audit/storable.ts";
import { term } from "../../audit/terms.ts";
import type { Vault } from "../../keys/keyring.ts";
import { shownId, VARIABLES_LISTED } from "./trace.ts";
import { uuidOfVariable } from "./variables.ts";

const LONGEST_REASON = 4000;

export const mailIdOrNull = (id: string | undefined): string | null => (id !== undefined && isUuid(id) ? id : null);

/** A column that is left out is null. */
export type LogRow = Pick<AuditRow, "log_id" | "outcome" | "rule" | "blocked_reason"> & Record<string, unknown>;

export function logRowOf(verdict: VerdictEntry, parties: Parties, vault: Vault): LogRow {
  const { record, sender, attributed } = parties;
  const findings = verdict.findings.map(({ rule, outcome, reason, approvable }) => ({
    rule: storableText(rule) ?? "",
    outcome,
    reason: storableText(reason, LONGEST_REASON) ?? "",
    approvable,
  }));
  const terms = [
    ...parties.terms,
    ...findings.map(({ rule }) => term("rule", rule)),
    ...(verdict.bypass ?? []).map((id) => term("trust", id)),
  ];
  return {
    log_id: randomUUID(),
    tool_name: storableText(verdict.tool) ?? "",
    outcome: verdict.outcome,
    variables_referenced: verdict.variables.slice(0, VARIABLES_LISTED).map(uuidOfVariable),
    variable_count: verdict.variables.length,
    blocked_reason: storableText(verdict.reason, LONGEST_REASON),
    source_email_id: mailIdOrNull(verdict.sourceEmailId),
    trust_list_bypass: verdict.bypass !== undefined,
    rule: storableText(verdict.rule),
    policy_name: storableText(verdict.policy.name),
    policy_revision: storableText(verdict.policy.revision),
    ciso_audit_ids: verdict.bypass ?? [],
    approval_id: verdict.approvalId,
    held: verdict.held ?? false,
    skipped: verdict.skipped,
    edited: verdict.edit === undefined ? undefined : true,
    signatures: verdict.signatures?.map(({ role, by }) => ({ role: storableText(role), by: storableText(by, 1000) })),
    findings,
    record_kind: storableText(record.kind),
    record_id: record.id === undefined ? undefined : shownId(record.kind ?? "", record.id, vault),
    sender_domain: sender?.domain,
    sender_hash: sender?.hash,
    sender_verified: sender?.verified,
    decided_by: parties.decidedBy,
    attributed_domain: attributed?.domain,
    attributed_verified: attributed?.verified,
    terms: [...new Set(terms)],
  };
}
