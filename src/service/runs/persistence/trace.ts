/** Takes the values out of journal entries. Members are listed one by one, so that a new one stays out until it is added. */
import type { TraceStep } from "../../../client/schemas/traces.ts";
import { isUuid } from "../../../mail/ids.ts";
import type { JournalEntry, LabelTrace, SourcesTrace, VerdictEntry } from "../../../runs/journal/entries.ts";
import type { Vault } from "../../keys/keyring.ts";

/** Of a call's variables, an audit row, an event and a trace list this many. The stored step keeps them all, packed. */
export const VARIABLES_LISTED = 100;

/** A stored step as the API shows it. */
export function abridged(step: TraceStep): TraceStep {
  if (step.type !== "verdict" || step.variables.length <= VARIABLES_LISTED) return step;
  return { ...step, variables: step.variables.slice(0, VARIABLES_LISTED), variable_count: step.variables.length };
}

/** A record's own id may be data: a contact's is its address, and a page's its URL. */
export const shownId = (kind: string, id: string, vault: Vault): string =>
  kind === "mail" && isUuid(id) ? id : vault.hash(id).slice(0, 16);

function hashIdsInSources(trace: SourcesTrace, vault: Vault): SourcesTrace {
  const sources = trace.sources.map((source) => {
    const { record } = source;
    return record ? { ...source, record: { kind: record.kind, id: shownId(record.kind, record.id, vault) } } : source;
  });
  return { ...trace, sources };
}

const hashIdsInLabel = ({ content, choice }: LabelTrace, vault: Vault): LabelTrace => ({
  content: hashIdsInSources(content, vault),
  choice: hashIdsInSources(choice, vault),
});

function verdictStep(entry: VerdictEntry, vault: Vault, logId: string | undefined): TraceStep {
  const { type, step, line, tool, effect, audience, outcome, rule, reason, findings, held, variables, trace } = entry;
  const args = Object.entries(trace.args).map(([field, label]) => [field, hashIdsInLabel(label, vault)]);
  return {
    type,
    log_id: logId,
    step,
    line,
    round: entry.round,
    tool,
    effect,
    audience: audience === "public" ? audience : audience.length,
    outcome,
    rule,
    reason,
    findings,
    held,
    skipped: entry.skipped,
    approval_id: entry.approvalId,
    signatures: entry.signatures,
    edited: entry.edit === undefined ? undefined : true,
    variables,
    trace: { args: Object.fromEntries(args), context: hashIdsInSources(trace.context, vault) },
  };
}

export function traceStepOf(entry: JournalEntry, vault: Vault, logId?: string): TraceStep {
  switch (entry.type) {
    case "plan":
      return { type: "plan", round: entry.round, after: entry.after };
    case "carried":
      return { type: "carried", turn: entry.turn };
    case "input":
      return { type: "input", variable_id: entry.variable.id };
    case "extraction":
      return {
        type: "extraction",
        step: entry.step,
        line: entry.line,
        round: entry.round,
        variable_id: entry.variableId,
        answered: entry.variable !== undefined,
        failure: entry.failure,
        source_email_id: entry.sourceEmailId,
        trace: hashIdsInLabel(entry.trace, vault),
      };
    case "verdict":
      return verdictStep(entry, vault, logId);
    case "wait":
      return { type: "wait", step: entry.step, tool: entry.tool };
    case "result":
      return {
        type: "result",
        step: entry.step,
        tool: entry.tool,
        performed: entry.performed,
        answer: entry.answer.kind,
        delivery: entry.delivery?.state,
      };
    case "texts":
      return { type: "texts", tool: entry.tool, count: entry.texts.length };
    case "approval":
      return { type: "approval", approval_id: entry.id, limits: entry.limits };
    case "unused-answers":
      return { type: "unused-answers", count: entry.answers.length };
    default:
      return { type: (entry as JournalEntry).type } as TraceStep;
  }
}
