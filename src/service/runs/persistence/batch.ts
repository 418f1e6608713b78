/** Turns journal entries into the rows that one commit writes. */

import { randomUUID } from "node:crypto";
import { Halt } from "../../../../interpreter/index.ts";
import type { EventKind, TraceStep } from "../../../client/schemas/index.ts";
import type {
  ExtractionEntry,
  Influences,
  JournalEntry,
  ResultEntry,
  VerdictEntry,
} from "../../../runs/journal/entries.ts";
import { JournalPacker, type Packed, Packer } from "../../../runs/journal/packing.ts";
import { tabulated } from "../../../runs/journal/tables.ts";
import { type Receipt, receiptFor } from "../../audit/chain/receipts.ts";
import type { GroupRow } from "../../audit/deciders.ts";
import { type Denial, FollowUps } from "../../audit/follow-ups.ts";
import { type AuditedRun, PartyFinder } from "../../audit/senders.ts";
import { storableText } from "../../audit/storable.ts";
import type { Vault } from "../../keys/keyring.ts";
import { type LogRow, logRowOf, mailIdOrNull } from "./log-row.ts";
import { traceStepOf, VARIABLES_LISTED } from "./trace.ts";
import { sealVariable, uuidOfVariable } from "./variables.ts";

export interface Batch {
  /** Each as JSON. */
  readonly entries: string[];
  readonly steps: Packed<TraceStep>[];
  readonly variables: { var_id: string; source_email_id: string | null; variable: string }[];
  readonly log: LogRow[];
  readonly events: { event_id: string; kind: EventKind; body: object; about_entry?: number }[];
  readonly groups: GroupRow[];
  /** For `log`, `events` and `groups`, if they hold anything. */
  receipt?: Receipt;
  /** The step of the write that its last verdict is about, if there is one. */
  writeStep?: number;
  unpackedBytes: number;
}

/** A plan can pass one large value to thousands of calls, and a journal has to fit in memory to be resumed. */
const MOST_JOURNAL_BYTES = 200 * 2 ** 20;

const journalTooLarge = (): Halt =>
  new Halt("limit-journal", `The run's journal would pass ${MOST_JOURNAL_BYTES / 2 ** 20} MB.`);

export const emptyBatch = (): Batch => ({
  entries: [],
  steps: [],
  variables: [],
  log: [],
  events: [],
  groups: [],
  unpackedBytes: 0,
});

export class BatchBuilder {
  readonly #vault: Vault;
  /** By step, for the event that follows a result. */
  readonly #verdicts = new Map<number | undefined, VerdictEntry>();
  readonly #valueHashes = new Map<string, string>();
  readonly #entryPacker = new JournalPacker();
  readonly #stepPacker = new Packer();
  /** By step. A verdict that repeats an earlier one has none. */
  readonly #logIds = new Map<number | undefined, string | undefined>();
  readonly #run: AuditedRun;
  readonly #parties: PartyFinder;
  readonly #followUps = new FollowUps();
  #batch = emptyBatch();
  #bytes = 0;
  /** The place in the journal of the latest entry. */
  #place = -1;

  constructor(vault: Vault, run: AuditedRun, past: readonly JournalEntry[]) {
    this.#vault = vault;
    this.#run = run;
    this.#parties = new PartyFinder(run, (group) => this.#addGroup(group));
    for (const entry of past) {
      const { denials } = this.#remember(entry);
      // The decision that has woken the run.
      if (entry.type === "approval" && entry === past.at(-1)) this.#addDenials(entry.id, denials);
    }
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
    const ids = [
      ...batch.log.map((row) => row.log_id),
      ...batch.groups.map((group) => group.group_id),
      ...batch.events.map((event) => event.event_id),
    ];
    if (ids.length > 0) batch.receipt = receiptFor(this.#run.mac, ids);
    return batch;
  }

  addEvent(kind: EventKind, body: object, aboutEntry?: number): void {
    this.#batch.events.push({ event_id: randomUUID(), kind, body, about_entry: aboutEntry });
  }

  /** Gives the size of the entry as plain JSON. */
  add(entry: JournalEntry, influences?: Influences): number {
    const endsWrite = entry.type === "result" && this.#verdicts.get(entry.step)?.effect === "write";
    const { entry: stored = entry, savedBytes = 0 } = (endsWrite ? undefined : tabulated(entry)) ?? {};
    const json = JSON.stringify(stored);
    const bytes = Buffer.byteLength(json) + savedBytes;
    this.#bytes += bytes;
    // What became of a write is always kept.
    if (this.#bytes > MOST_JOURNAL_BYTES && !endsWrite) throw journalTooLarge();
    const { follows } = this.#remember(entry);
    const logId = entry.type === "verdict" && !entry.repeats ? this.#addVerdict(entry, follows, influences) : undefined;
    if (entry.type === "extraction") this.#addExtraction(entry);
    if (entry.type === "result" && entry.performed) this.#addExecution(entry);
    if (entry.type === "plan") {
      this.addEvent("email.camel_plan_built", { round: entry.round, plan_hash: this.#vault.hash(entry.source) });
    }
    if (entry.type === "verdict") this.#logIds.set(entry.step, logId);
    const packed = this.#entryPacker.pack(stored);
    this.#batch.entries.push(packed === stored ? json : JSON.stringify(packed));
    this.#batch.steps.push(this.#stepPacker.pack(traceStepOf(entry, this.#vault, logId), ["variables"]));
    this.#batch.unpackedBytes += bytes;
    if (entry.type === "verdict" && entry.effect === "write") this.#batch.writeStep = entry.step;
    return bytes;
  }

  #remember(entry: JournalEntry): { follows?: number; denials?: Denial[] } {
    this.#place++;
    if ((entry.type === "extraction" || entry.type === "input") && entry.variable) {
      this.#valueHashes.set(entry.variable.id, this.#vault.hash(entry.variable.value));
    }
    if (entry.type === "approval") return { denials: this.#followUps.addDecision(entry) };
    if (entry.type !== "verdict") return {};
    this.#verdicts.set(entry.step, entry);
    return { follows: this.#followUps.addVerdict(entry, this.#place) };
  }

  /** Groups count towards the journal's limit, since they are as many as the plan's work makes them. */
  #addGroup(group: GroupRow): void {
    this.#bytes += JSON.stringify(group).length;
    if (this.#bytes > MOST_JOURNAL_BYTES) throw journalTooLarge();
    this.#batch.groups.push(group);
  }

  #addDenials(approval_id: string, denials: readonly Denial[] = []): void {
    for (const { row, tool } of denials) {
      const body = { tool_name: storableText(tool), skipped: "denied", approval_id, reason: "The call was denied." };
      this.addEvent("email.camel_blocked", body, row);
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

  #addVerdict(verdict: VerdictEntry, follows: number | undefined, influences: Influences | undefined): string {
    const row = logRowOf(verdict, this.#parties.of(verdict, influences), this.#vault);
    this.#batch.log.push(Object.assign(row, { journal_entry: this.#place, follows_entry: follows }));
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
    // An operator's tool may give its messages ids that are not the outbox's.
    const delivery = { delivery: entry.delivery?.state, delivery_id: mailIdOrNull(entry.delivery?.id) ?? undefined };
    this.addEvent("email.camel_executed", { result, ...delivery, ...call }, this.#followUps.rowAt(step));
  }
}
