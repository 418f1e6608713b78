/** Turns journal entries into the rows that one commit writes. */

import { randomUUID } from "node:crypto";
import { Halt } from "../../../../interpreter/index.ts";
import type { AuditRow, EventKind, TraceStep } from "../../../client/schemas/index.ts";
import { isUuid } from "../../../mail/ids.ts";
import type { ExtractionEntry, JournalEntry, ResultEntry, VerdictEntry } from "../../../runs/journal/entries.ts";
import { JournalPacker, type Packed, Packer } from "../../../runs/journal/packing.ts";
import type { Vault } from "../../keys/keyring.ts";
import { traceStepOf, VARIABLES_LISTED } from "./trace.ts";
import { sealVariable, uuidOfVariable } from "./variables.ts";

export type LogRow = Omit<
  AuditRow,
  "tenant_id" | "session_id" | "plan_id" | "trace_id" | "created_at" | "user_address"
>;

export interface Batch {
  /** Each as JSON. */
  readonly entries: string[];
  readonly steps: Packed<TraceStep>[];
  readonly variables: { var_id: string; source_email_id: string | null; variable: string }[];
  readonly log: LogRow[];
  readonly events: { kind: EventKind; body: object }[];
  /** The step of the write that its last verdict is about, if there is one. */
  writeStep?: number;
  unpackedBytes: number;
}

/** A plan can pass one large value to thousands of calls, and a journal has to fit in memory to be resumed. */
const MOST_JOURNAL_BYTES = 200 * 2 ** 20;
const LONGEST_REASON = 4000;

export const emptyBatch = (): Batch => ({
  entries: [],
  steps: [],
  variables: [],
  log: [],
  events: [],
  unpackedBytes: 0,
});

/** An operator's rule or tool can say anything, and that must not keep a verdict out of the log. */
const storableText = (text: string | undefined, longest = 200): string | null =>
  text?.slice(0, longest).toWellFormed().replaceAll("\0", "\uFFFD") ?? null;

export const mailIdOrNull = (id: string | undefined): string | null => (id !== undefined && isUuid(id) ? id : null);

/** The domain of the outsider who had most to do with a call: in its arguments if any, else in what led to it. */
function senderDomainOf({ trace, sourceEmailId }: VerdictEntry): string | undefined {
  const labels = Object.values(trace.args);
  const sets = [...labels.map((label) => label.content), ...labels.map((label) => label.choice), trace.context];
  const authored = sets.flatMap((set) => set.sources).filter((source) => source.senderDomain && !source.trusted);
  return (authored.find((source) => source.record?.id === sourceEmailId) ?? authored[0])?.senderDomain;
}

function logRowOf(verdict: VerdictEntry): LogRow {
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
    sender_domain: storableText(senderDomainOf(verdict), 255),
    ciso_audit_ids: [...(verdict.bypass ?? [])],
    approval_id: verdict.approvalId ?? null,
    held: verdict.held ?? false,
    findings: verdict.findings.map(({ rule, outcome, reason, approvable }) => ({
      rule: storableText(rule) ?? "",
      outcome,
      reason: storableText(reason, LONGEST_REASON) ?? "",
      approvable,
    })),
  };
}

export class BatchBuilder {
  readonly #vault: Vault;
  /** By step, for the event that follows a result. */
  readonly #verdicts = new Map<number | undefined, VerdictEntry>();
  readonly #valueHashes = new Map<string, string>();
  readonly #entryPacker = new JournalPacker();
  readonly #stepPacker = new Packer();
  /** By step. A verdict that repeats an earlier one has none. */
  readonly #logIds = new Map<number | undefined, string | undefined>();
  #batch = emptyBatch();
  #bytes = 0;

  constructor(vault: Vault, past: readonly JournalEntry[]) {
    this.#vault = vault;
    for (const entry of past) this.#remember(entry);
  }

  get isEmpty(): boolean {
    return this.#batch.entries.length === 0 && this.#batch.events.length === 0;
  }

  get unpackedBytes(): number {
    return this.#batch.unpackedBytes;
  }

  take(): Batch {
    const batch = this.#batch;
    this.#batch = emptyBatch();
    return batch;
  }

  addEvent(kind: EventKind, body: object): void {
    this.#batch.events.push({ kind, body });
  }

  /** Gives the size of the entry as JSON. */
  add(entry: JournalEntry): number {
    const json = JSON.stringify(entry);
    const bytes = Buffer.byteLength(json);
    this.#bytes += bytes;
    // What became of a write is always kept.
    const endsWrite = entry.type === "result" && this.#verdicts.get(entry.step)?.effect === "write";
    if (this.#bytes > MOST_JOURNAL_BYTES && !endsWrite) {
      throw new Halt("limit-journal", `The run's journal would pass ${MOST_JOURNAL_BYTES / 2 ** 20} MB.`);
    }
    this.#remember(entry);
    const logId = entry.type === "verdict" && !entry.repeats ? this.#addVerdict(entry) : undefined;
    if (entry.type === "extraction") this.#addExtraction(entry);
    if (entry.type === "result" && entry.performed) this.#addExecution(entry);
    if (entry.type === "plan") {
      this.addEvent("email.camel_plan_built", { round: entry.round, plan_hash: this.#vault.hash(entry.source) });
    }
    if (entry.type === "verdict") this.#logIds.set(entry.step, logId);
    const packed = this.#entryPacker.pack(entry);
    this.#batch.entries.push(packed === entry ? json : JSON.stringify(packed));
    this.#batch.steps.push(this.#stepPacker.pack(traceStepOf(entry, this.#vault, logId), ["variables"]));
    this.#batch.unpackedBytes += bytes;
    if (entry.type === "verdict" && entry.effect === "write") this.#batch.writeStep = entry.step;
    return bytes;
  }

  #remember(entry: JournalEntry): void {
    if (entry.type === "verdict") this.#verdicts.set(entry.step, entry);
    if ((entry.type === "extraction" || entry.type === "input") && entry.variable) {
      this.#valueHashes.set(entry.variable.id, this.#vault.hash(entry.variable.value));
    }
  }

  #describeCall({ tool, outcome, variables, bypass, approvalId }: VerdictEntry): object {
    return {
      tool_name: storableText(tool),
      outcome,
      variables: variables
        .slice(0, VARIABLES_LISTED)
        .map((id) => ({ var_id: id, value_hash: this.#valueHashes.get(id) })),
      variable_count: variables.length,
      ciso_audit_ids: bypass,
      approval_id: approvalId,
    };
  }

  #addVerdict(verdict: VerdictEntry): string {
    const row = logRowOf(verdict);
    this.#batch.log.push(row);
    if (verdict.outcome === "hard_blocked" || verdict.outcome === "error") {
      const kind = verdict.outcome === "error" ? "email.camel_failed" : "email.camel_blocked";
      this.addEvent(kind, {
        ...this.#describeCall(verdict),
        log_id: row.log_id,
        rule: row.rule,
        reason: row.blocked_reason,
      });
    }
    return row.log_id;
  }

  #addExtraction({ variableId, variable, sourceEmailId }: ExtractionEntry): void {
    const source_email_id = mailIdOrNull(sourceEmailId);
    const value_hash = this.#valueHashes.get(variableId) ?? null;
    this.addEvent("email.camel_quarantined_extracted", { var_id: variableId, value_hash, source_email_id });
    if (!variable) return;
    const sealed = sealVariable(this.#vault, variable).toString("base64");
    this.#batch.variables.push({ var_id: uuidOfVariable(variableId), source_email_id, variable: sealed });
  }

  #addExecution(entry: ResultEntry): void {
    const { step, tool, answer } = entry;
    const verdict = this.#verdicts.get(step);
    const call = verdict ? { log_id: this.#logIds.get(step), ...this.#describeCall(verdict) } : { tool_name: tool };
    const result = answer.kind === "value" ? "done" : answer.kind;
    this.addEvent("email.camel_executed", { result, delivery: entry.delivery?.state, ...call });
  }
}
