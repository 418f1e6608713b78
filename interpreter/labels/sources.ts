/**
 * L1. How sets of sources (set.ts) are made. Each is a node in a graph that the whole run shares. The leaves are sources, and
 * a join is one new node that points at its two operands, so it costs the same however large they are.
 *
 *     join(mail, budget)                  a new node
 *     join(mail, budget)                  that node again, which `budget` remembers
 *     join(join(mail, budget), mail)      that node again, since it plainly holds `mail`
 *     join(mail, PLAN)                    `mail`, since `PLAN` is the empty set
 *
 * These shortcuts keep a long run small, and none changes what a set says. `join` puts sets side by side, as in a choice or
 * a history. mixing.ts joins those that go into one value.
 */
import { commonCall, type Provenance } from "./provenance.ts";
import { covers } from "./readers.ts";
import { readySummary, type Source, Sources, StandIn, summaryOfJoin } from "./set.ts";
import { BUILT, RAW, STRICTEST, type Summary, summaryOf } from "./summary.ts";

export { Sources };

export const NO_TOOLS: readonly string[] = [];

export const newNodes = {
  /** How many have been made since the running plan was last charged for them. */
  uncharged: 0,
  /** Set while they are likely to be thrown away, so that no older node holds on to them. */
  areScratch: false,
};

export function newSource(
  provenance: Provenance,
  flags: number,
  tools: readonly string[],
  summary: Summary,
  madeFrom?: Sources,
  fields?: readonly string[],
): Source {
  const source = new Sources(flags, tools, summary, madeFrom);
  source.call ??= provenance.origin;
  source.provenance = provenance;
  source.fields = fields;
  return source as Source;
}

/** L2. The plan is trusted and public, so it adds nothing to a set: it is the empty one. Every run shares it. */
export const PLAN: Sources = new Sources(0, NO_TOOLS, summaryOf({}));

export function allTools(a: readonly string[], b: readonly string[]): readonly string[] {
  if (a === b || b === NO_TOOLS || covers(a, b)) return a;
  return covers(b, a) ? b : [...new Set([...a, ...b])].sort();
}

function counted<Node extends Sources>(node: Node): Node {
  newNodes.uncharged++;
  return node;
}

export const unionOf = (a: Sources, b: Sources, flags: number, summary: Summary | undefined): Sources =>
  counted(new Sources(a.flags | b.flags | flags, allTools(a.tools, b.tools), summary, a, b));

/** A node with one operand may have dropped one of its flags, so only a join holds its operands. */
const isOrJoins = (set: Sources, part: Sources): boolean =>
  set === part || (set.right !== undefined && (set.left === part || set.right === part));

/** A quick look near the top of a join. It keeps a loop that joins the same sets from growing the graph. */
const plainlyHolds = ({ left, right }: Sources, part: Sources): boolean =>
  right !== undefined && (isOrJoins(left as Sources, part) || isOrJoins(right, part));

/** Whether it takes no walk to see that `set` holds all of `part`. */
export const isPlainlyIn = (part: Sources, set: Sources): boolean =>
  part === PLAN || part === set || plainlyHolds(set, part);

/** The node that `part` last went into, if it has this left operand and these flags. That tells each kind of node apart. */
export function recall(part: Sources, left: Sources, flags: number): Sources | undefined {
  const { lastUsedIn } = part;
  return lastUsedIn !== undefined && lastUsedIn.left === left && lastUsedIn.flags === flags ? lastUsedIn : undefined;
}

export function remember(part: Sources, made: Sources): Sources {
  if (!newNodes.areScratch) part.lastUsedIn = made;
  return made;
}

/** L1. Joins sets that merely stand side by side, as in a choice or a history. */
export function join(a: Sources, b: Sources): Sources {
  if (a === b || b === PLAN) return a;
  return a === PLAN ? b : joinApart(a, b);
}

function joinApart(a: Sources, b: Sources): Sources {
  const known = recall(b, a, a.flags | b.flags);
  if (known !== undefined) return known;
  if (plainlyHolds(a, b)) return a;
  if (plainlyHolds(b, a)) return b;
  return remember(b, unionOf(a, b, 0, readySummary(a, b)));
}

/** The same for a `part` that is known to be new to `set`, so that there is nothing to look for or to remember. */
export const withNew = (set: Sources, part: Sources): Sources =>
  set === PLAN ? part : unionOf(set, part, 0, readySummary(set, part));

/** A source that stands for `set`, and remembers it as what it is made from. */
export const sourceFrom = (set: Sources, provenance: Provenance, flags: number, summary: Summary): Source =>
  counted(newSource(provenance, flags, set.tools, summary, set));

/** Whether `set` says all that it would say with `part` joined to it. */
export const saysAllOf = (set: Sources, part: Sources): boolean =>
  (part.flags & ~set.flags) === 0 &&
  set.summary === STRICTEST &&
  covers(set.tools, part.tools) &&
  commonCall(set.call, part.call) === set.call;

/** Stands in for the join of two sets, both of which are in `history`. */
export function standInFor(a: Sources, b: Sources, history: Sources): Sources {
  if (a instanceof StandIn && a.left === history && saysAllOf(a, b)) return a;
  const standIn = new StandIn(a.flags | b.flags, allTools(a.tools, b.tools), summaryOfJoin(a, b), history);
  standIn.call = commonCall(a.call, b.call);
  // It also stands for the later joins that add no flag.
  standIn.hiddenPick &&= "several";
  return counted(standIn);
}

/** The same sources, with other things to say of them. */
export const variantOf = (set: Sources, flags: number, summary: Summary): Sources =>
  counted(new Sources(flags, set.tools, summary, set));

/** The same set as a node of its own. */
export const twinOf = (set: Sources): Sources => variantOf(set, set.flags, set.summary);

/** The same sources with other flags. */
function withFlags(set: Sources, flags: number): Sources {
  if (flags === set.flags) return set;
  return recall(set, set, flags) ?? remember(set, variantOf(set, flags, set.summary));
}

/** The same sources with one more flag. `PLAN` is shared by every run, so it must not remember the result. */
export const withFlag = (set: Sources, flag: number): Sources =>
  set === PLAN ? counted(new Sources(flag, NO_TOOLS, PLAN.summary)) : withFlags(set, set.flags | flag);

export const withBuilt = (set: Sources): Sources => withFlags(set, set.flags | BUILT);

export const withoutRaw = (set: Sources): Sources => withFlags(set, set.flags & ~RAW);

/** The same sources without a mark. The caller answers for what the mark said. */
export const withoutFlag = (set: Sources, flag: number): Sources => withFlags(set, set.flags & ~flag);
