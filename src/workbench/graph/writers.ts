import { placeText } from "../stages.ts";
import type { Graph, GraphEdge, GraphNode } from "./graph.ts";

const COLOURS = {
  stopped: { fill: "#fde2e1", stroke: "#b42318" },
  marked: { fill: "#fef0c7", stroke: "#b54708" },
  untrusted: { fill: "#ebe9fe", stroke: "#5925dc" },
  plain: { fill: "#f2f4f7", stroke: "#475467" },
} as const;

function toneOf({ outcome, untrusted }: GraphNode): keyof typeof COLOURS {
  if (outcome === "hard_blocked" || outcome === "error") return "stopped";
  if (outcome === "suspicious_marked") return "marked";
  return untrusted && outcome === undefined ? "untrusted" : "plain";
}

const LONGEST_ID = 12;

/** What a node says, line by line. */
export function captionOf(node: GraphNode): string[] {
  const { title, count, line, round, turn, outcome, rule, senderDomain, mailId, variableId } = node;
  const facts = (["untrusted", "raw", "steered"] as const).filter((fact) => node[fact]);
  return [
    [title, (mailId ?? variableId)?.slice(0, LONGEST_ID), count > 1 && `×${count}`].filter(Boolean).join(" "),
    node.kind !== "record" && line !== undefined && placeText(node, round !== undefined),
    turn !== undefined && `turn ${turn + 1}`,
    senderDomain && `from ${senderDomain}`,
    outcome ? [outcome, rule].filter(Boolean).join(" by ") : facts.join(", "),
    node.more && "more sources not shown",
  ].filter((text): text is string => Boolean(text));
}

export function edgeCaptionOf({ kind, fields }: GraphEdge): string {
  if (kind === "returns") return "";
  if (kind === "content") return fields.join(", ");
  return fields.length > 0 ? `choice of ${fields.join(", ")}` : kind;
}

const isIndirect = ({ kind }: GraphEdge): boolean => kind === "choice" || kind === "context";
const isAction = ({ kind }: GraphNode): boolean => kind === "call" || kind === "extraction" || kind === "plan";

/** An outsider picks a sender's domain, so nothing in a caption may be read as markup. */
const mermaidText = (text: string): string =>
  text.replace(/[^\p{L}\p{N} .,_×-]/gu, (character) => `#${character.codePointAt(0)};`);

const dotText = (text: string): string => text.replace(/["\\]/g, "\\$&").replace(/\p{C}/gu, "\ufffd");

export function toMermaid({ nodes, edges }: Graph): string {
  const nodeLines = nodes.map((node) => {
    const caption = `"${captionOf(node).map(mermaidText).join("<br>")}"`;
    return `${node.id}${isAction(node) ? `[${caption}]` : `([${caption}])`}:::${toneOf(node)}`;
  });
  const edgeLines = edges.map((edge) => {
    const caption = mermaidText(edgeCaptionOf(edge));
    return `${edge.from} ${isIndirect(edge) ? "-.->" : "-->"}${caption && `|"${caption}"|`} ${edge.to}`;
  });
  const classes = Object.entries(COLOURS).map(
    ([tone, { fill, stroke }]) => `classDef ${tone} fill:${fill},stroke:${stroke},color:#101828`,
  );
  return ["flowchart LR", ...nodeLines, ...edgeLines, ...classes].join("\n  ");
}

export function toDot({ nodes, edges }: Graph): string {
  const nodeLines = nodes.map((node) => {
    const { fill, stroke } = COLOURS[toneOf(node)];
    const caption = captionOf(node).map(dotText).join("\\n");
    const style = isAction(node) ? "filled" : "filled,rounded";
    return `${node.id} [label="${caption}", style="${style}", fillcolor="${fill}", color="${stroke}"];`;
  });
  const edgeLines = edges.map(
    (edge) =>
      `${edge.from} -> ${edge.to} [label="${dotText(edgeCaptionOf(edge))}"${isIndirect(edge) ? ", style=dashed" : ""}];`,
  );
  return `${["digraph run {", "rankdir=LR;", "node [shape=box];", ...nodeLines, ...edgeLines].join("\n  ")}\n}`;
}

export const toJson = (graph: Graph): string => JSON.stringify(graph, null, 2);
