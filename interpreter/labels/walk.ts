/** The questions about a set that its summary cannot answer. */
import type { RecordFacts } from "./facts.ts";
import { isSource, type Source, StandIn } from "./set.ts";
import { isPlainlyIn, join, PLAN, type Sources } from "./sources.ts";

let lastWalk = 0;

export interface WalkOptions {
  /** Skips a node, and all beneath it, when this says no. */
  readonly where?: (set: Sources) => boolean;
  /** Whether to go on into what a variable was made from. Default: yes. */
  readonly throughVariables?: boolean;
  /** Stops after this many sources. */
  readonly limit?: number;
  /** Stops after looking at this many nodes. */
  readonly effort?: number;
}

/** The sources of a set, the most recently joined first. */
export function sourcesIn(set: Sources, options: WalkOptions = {}): Source[] {
  const { where, throughVariables = true, limit = Number.POSITIVE_INFINITY } = options;
  let { effort = Number.POSITIVE_INFINITY } = options;
  const walk = ++lastWalk;
  const found: Source[] = [];
  const waiting = [set];
  for (let node = waiting.pop(); node !== undefined && found.length < limit && effort-- > 0; node = waiting.pop()) {
    if (node === PLAN || node.visited === walk || where?.(node) === false) continue;
    node.visited = walk;
    if (isSource(node)) {
      found.push(node);
      if (node.origin.kind === "variable" && !throughVariables) continue;
    }
    if (node.left !== undefined) waiting.push(node.left);
    if (node.right !== undefined) waiting.push(node.right);
  }
  return found;
}

/** Sets that share much share it near their tops, so a short look from there serves a mailbox of any size. */
const NODES_COMPARED = 48;

function open(node: Sources, waiting: Sources[]): void {
  if (node.left !== undefined) waiting.push(node.left);
  if (node.right !== undefined) waiting.push(node.right);
}

/** What `set` holds and `known` does not. Whatever a short look cannot settle is kept, and so is a part that `isNews`. */
export function beyond(set: Sources, known: Sources, isNews?: (part: Sources) => boolean): Sources {
  if (known === PLAN || isNews?.(set)) return set;
  if (isPlainlyIn(set, known)) return PLAN;
  const walk = ++lastWalk;
  const seen = [known];
  for (const node of seen) {
    if (node === set) return PLAN;
    if (node.visited !== walk && seen.length < NODES_COMPARED && !(node instanceof StandIn)) open(node, seen);
    node.visited = walk;
  }
  let rest = PLAN;
  const waiting = [set];
  for (const node of waiting) {
    if (node.visited === walk && !isNews?.(node)) continue;
    node.visited = walk;
    if (isSource(node) || node instanceof StandIn || waiting.length >= NODES_COMPARED) rest = join(rest, node);
    else open(node, waiting);
  }
  return rest;
}

/** The distinct records behind these sources. */
export function recordsOf(sources: readonly Source[]): RecordFacts[] {
  const records = new Map<string, RecordFacts>();
  for (const source of sources) {
    for (const record of source.record ? [source.record] : (source.origin.records ?? [])) {
      records.set(`${record.kind} ${record.id}`, record);
    }
  }
  return [...records.values()];
}

/** The records that a set is certainly made from, looking through `extract()`. */
export const recordsIn = (set: Sources): RecordFacts[] =>
  recordsOf(sourcesIn(set, { where: (node) => !(node instanceof StandIn) }));
