import { type Graph, type GraphNode, mergeEdges } from "./graph.ts";

type Likeness = (node: GraphNode) => unknown[];

/** From the gentlest: what one line made in a loop, then what one tool made anywhere, then all of a kind. */
const LIKENESSES: readonly Likeness[] = [
  ({ kind, outcome, title, rule, round, line, turn }) => [kind, outcome, title, rule, round, line, turn],
  ({ kind, outcome, title }) => [kind, outcome, title],
  ({ kind, outcome }) => [kind, outcome],
];

function joined(a: GraphNode, b: GraphNode): GraphNode {
  const shared = Object.entries(a).filter(([name, value]) => b[name as keyof GraphNode] === value);
  return {
    title: a.kind,
    ...Object.fromEntries(shared),
    id: a.id,
    kind: a.kind,
    count: a.count + b.count,
    untrusted: a.untrusted || b.untrusted,
    raw: a.raw || b.raw,
    steered: a.steered || b.steered,
    more: a.more || b.more,
  };
}

function foldBy(graph: Graph, likeness: Likeness, keepStep: number | undefined): Graph {
  const groups = new Map<string, GraphNode>();
  const groupOf = new Map<string, string>();
  for (const node of graph.nodes) {
    const key = keepStep !== undefined && node.step === keepStep ? node.id : JSON.stringify(likeness(node));
    const group = groups.get(key);
    groups.set(key, group ? joined(group, node) : node);
    groupOf.set(node.id, (group ?? node).id);
  }
  const edges = graph.edges.map((edge) => ({
    ...edge,
    from: groupOf.get(edge.from) as string,
    to: groupOf.get(edge.to) as string,
  }));
  return { nodes: [...groups.values()], edges: mergeEdges(edges), folded: true };
}

/** Joins like nodes until at most `mostNodes` are left. Calls with different outcomes always stay apart. */
export function foldGraph(graph: Graph, mostNodes: number, keepStep?: number): Graph {
  return LIKENESSES.reduce(
    (current, likeness) => (current.nodes.length > mostNodes ? foldBy(current, likeness, keepStep) : current),
    graph,
  );
}
