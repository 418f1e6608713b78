import type { TraceStep } from "../../client/schemas/traces.ts";
import type { JournalEntry, LabelTrace, SourcesTrace, SourceTrace } from "../../runs/journal/entries.ts";
import { type Graph, type GraphEdge, type GraphNode, mergeEdges } from "./graph.ts";

/** A journal's entry, or the same without its values, as the service keeps it. */
export type TracedEntry = JournalEntry | TraceStep;
type Action = Extract<TracedEntry, { type: "verdict" | "extraction" }>;
type PlanStep = Extract<TracedEntry, { type: "plan" }>;
type Facts = Pick<GraphNode, "untrusted" | "raw" | "steered">;

const PLAIN = { count: 1, untrusted: false, raw: false, steered: false, more: false } as const;

const factsOf = (sets: readonly Pick<SourcesTrace, "trusted" | "raw" | "steered">[]): Facts => ({
  untrusted: sets.some(({ trusted }) => !trusted),
  raw: sets.some(({ raw }) => raw),
  steered: sets.some(({ steered }) => steered),
});

/** The last word on each step. A read that ran ahead has no step, and comes again in its turn. */
function actionsOf(entries: readonly TracedEntry[]): Map<string, { action: Action; round: number }> {
  const actions = new Map<string, { action: Action; round: number }>();
  /** An older journal's plan has no `after`, and its calls do not say which plan they are in. */
  let usualRound = 0;
  for (const entry of entries) {
    if (entry.type === "plan" && !entry.after) usualRound = entry.round;
    if (entry.type !== "verdict" && entry.type !== "extraction") continue;
    const placed = { action: entry, round: entry.round ?? usualRound };
    if (entry.step !== undefined) actions.set(`step${entry.step}`, placed);
    else if (entry.type === "verdict" && entry.rule === "P1") actions.set("refused", placed);
  }
  return actions;
}

function labelsOf(action: Action): [field: string | undefined, label: LabelTrace][] {
  return action.type === "verdict" ? Object.entries(action.trace.args) : [[undefined, action.trace]];
}

function actionNode(id: string, action: Action, round: number | undefined): GraphNode {
  const { line, step } = action;
  const labels = labelsOf(action).map(([, label]) => label);
  const more = labels.some(({ content, choice }) => content.more || choice.more);
  const common = { ...PLAIN, ...factsOf(labels.map(({ content }) => content)), id, round, line, step, more };
  if (action.type === "extraction") {
    const variableId = "variableId" in action ? action.variableId : action.variable_id;
    return { ...common, kind: "extraction", title: "extract", variableId, raw: false };
  }
  const { tool, outcome, rule } = action;
  return { ...common, kind: "call", title: tool, outcome, rule, logId: "log_id" in action ? action.log_id : undefined };
}

class Builder {
  readonly nodes = new Map<string, GraphNode>();
  readonly edges: GraphEdge[] = [];
  private readonly ids = new Map<string, string>();
  private readonly staged: boolean;
  private readonly startOfP10: PlanStep["after"];

  constructor(plans: readonly PlanStep[]) {
    this.staged = plans.some(({ round }) => round > 0);
    this.startOfP10 = plans.find(({ after }) => after?.needsApproval)?.after;
  }

  add(id: string, action: Action, round: number): void {
    this.nodes.set(id, actionNode(id, action, this.staged ? round : undefined));
    for (const [field, { content, choice }] of labelsOf(action)) {
      this.link(content, id, "content", field);
      this.link(choice, id, "choice", field);
    }
    // In STRICT all that came before is context, which is worth drawing only where it may explain a verdict.
    if (action.type === "verdict" && action.outcome !== "safe") this.link(action.trace.context, id, "context");
    if (action.type === "verdict" && action.findings.some(({ rule }) => rule === "P10")) this.linkStartOfP10(id);
  }

  private linkStartOfP10(to: string): void {
    if (!this.startOfP10) return;
    const { code, round, line } = this.startOfP10;
    this.nodes.set("ending", { ...PLAIN, id: "ending", kind: "plan", title: code, round, line, untrusted: true });
    this.edges.push({ from: "ending", to, kind: "context", fields: [] });
  }

  private link({ sources }: SourcesTrace, to: string, kind: GraphEdge["kind"], field?: string): void {
    // A steered source only wraps others, which the trace lists too.
    for (const source of sources.filter((each) => each.kind !== "steered"))
      this.edges.push({ from: this.nodeFor(source), to, kind, fields: field === undefined ? [] : [field] });
  }

  private nodeFor(source: SourceTrace): string {
    const { kind, tool, step, line, round = 0, turn, record, senderDomain } = source;
    const maker = this.nodes.get(`step${step}`);
    if (maker && kind === "variable") return maker.id;
    if (maker && !record) return maker.id;
    const key = JSON.stringify(kind === "variable" ? source.id : [kind, tool, step, line, round, turn, record]);
    const id = this.ids.get(key) ?? `source${this.ids.size}`;
    this.ids.set(key, id);
    const known = this.nodes.get(id);
    if (maker && !known) this.edges.push({ from: maker.id, to: id, kind: "returns", fields: [] });
    const nodeKind = kind === "variable" ? (turn === undefined ? "input" : "extraction") : (kind as GraphNode["kind"]);
    this.nodes.set(id, {
      ...PLAIN,
      ...factsOf(known ? [source, { ...known, trusted: !known.untrusted }] : [source]),
      id,
      kind: nodeKind,
      title: record?.kind ?? tool ?? (nodeKind === "extraction" ? "extract" : nodeKind),
      round: maker?.round ?? (this.staged && line !== undefined ? round : undefined),
      turn,
      line,
      variableId: kind === "variable" ? source.id : undefined,
      // Any other record's id may be data, such as a contact's address.
      mailId: record?.kind === "mail" ? record.id : undefined,
      senderDomain: senderDomain ?? known?.senderDomain,
    });
    return id;
  }
}

/** It reads only the members that hold no values. */
export function buildGraph(entries: readonly TracedEntry[]): Graph {
  const builder = new Builder(entries.filter((entry) => entry.type === "plan"));
  for (const [id, { action, round }] of actionsOf(entries)) builder.add(id, action, round);
  return { nodes: [...builder.nodes.values()], edges: mergeEdges(builder.edges), folded: false };
}
