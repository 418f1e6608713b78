/** A run's data flow, by id and never by value. This folder imports only types, so it also runs in a browser. */
import type { Outcome } from "../../../policies/index.ts";

export interface GraphNode {
  /** Letters, digits and `_`. */
  readonly id: string;
  /**
   * `input` is a variable of an earlier run, and `stored` is what decided something that an earlier run wrote.
   * `plan` is the ending that put a later plan under P10.
   */
  readonly kind: "call" | "extraction" | "record" | "secret" | "input" | "stored" | "plan";
  /** A tool's name, `extract`, or the kind of a record. */
  readonly title: string;
  /** How many it stands for. A folded node keeps only the members that all of those agree on. */
  readonly count: number;
  /** Which plan its line is in, from 0. Absent if the run has only one. */
  readonly round?: number;
  /** The earlier turn that it is from, from 0. */
  readonly turn?: number;
  readonly line?: number;
  readonly step?: number;
  readonly outcome?: Outcome;
  readonly rule?: string;
  readonly logId?: string;
  readonly variableId?: string;
  readonly mailId?: string;
  readonly senderDomain?: string;
  readonly untrusted: boolean;
  readonly raw: boolean;
  readonly steered: boolean;
  /** More sources lead here than the run's trace keeps. */
  readonly more: boolean;
}

export interface GraphEdge {
  readonly from: string;
  readonly to: string;
  readonly kind: "returns" | "content" | "choice" | "context";
  /** The arguments that it reaches. */
  readonly fields: readonly string[];
}

export interface Graph {
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly GraphEdge[];
  readonly folded: boolean;
}

const STRENGTH: readonly GraphEdge["kind"][] = ["context", "choice", "content", "returns"];

/** Leaves one edge between two nodes: the kind that says most, with all of that kind's fields. */
export function mergeEdges(edges: Iterable<GraphEdge>): GraphEdge[] {
  const merged = new Map<string, GraphEdge>();
  for (const edge of edges) {
    const key = `${edge.from} ${edge.to}`;
    const known = merged.get(key);
    if (!known || STRENGTH.indexOf(edge.kind) > STRENGTH.indexOf(known.kind)) merged.set(key, edge);
    else if (edge.kind === known.kind && edge.fields.some((field) => !known.fields.includes(field)))
      merged.set(key, { ...known, fields: [...new Set([...known.fields, ...edge.fields])] });
  }
  return [...merged.values()].filter(({ from, to }) => from !== to);
}
