/**
 * L25. A counter that only says which turn it is.
 *
 *     for (let i = 0; i < 3; i++) reply(mails[i]);
 *
 * Such a counter starts at a constant, and its one write moves it by a constant in every turn. It stays kept, since it can
 * measure two lists against each other, and after its loop it says how many turns there were. But two uses, directly in its
 * loop, do what a plan can do with no state at all, and there it is read as a position:
 *
 * - Compared with a constant, it is true in the same turns whatever the data. The plan could have spelled those turns out.
 * - As an index into a list, or held against its length by the loop's test, it walks that list as `for…of` does. The loop is
 *   then taken to go over the list, so any other use of the counter is tested against it. As in `isRuler`, the list must be
 *   one whose positions say in their label what they count, and no outsider's text may decide its length.
 *
 * Neither holds once an outsider's text or other state is in the loop's conditions, since the turns may then be a tally.
 */
import type { AnyNode } from "acorn";
import { base, type RecursiveVisitors, recursive } from "acorn-walk";
import { isRuler } from "../labels/counts.ts";
import { bothSets, type Label } from "../labels/label.ts";
import type { Loop } from "../labels/loop.ts";
import { PLAN, withoutFlag } from "../labels/sources.ts";
import { GROWN, KEPT, OF_LOOPS, TEXT } from "../labels/summary.ts";
import { exitsFrom } from "../resolve/exits.ts";
import { machine } from "../runtime/machine.ts";
import { PlanArray } from "../values/containers.ts";
import { Value } from "../values/value.ts";
import type { Compiler } from "./compiler.ts";
import type { Env } from "./env.ts";

type LoopNode = AnyNode & { body: AnyNode; test?: AnyNode | null; update?: AnyNode | null };

/** The operands and indexes that read such a counter. Those of the loop's own test may meet a length. */
const uses = new WeakMap<AnyNode, "test" | "body">();
/** The runs of loops whose counters began as constants. */
const counting = new WeakSet<Loop>();

/** The variable that `n++` or `n += 2` moves, also in `const item = list[n++]`. */
function movedBy(node: AnyNode | null | undefined): AnyNode | undefined {
  switch (node?.type) {
    case "ExpressionStatement":
      return movedBy(node.expression);
    case "VariableDeclaration": {
      const init = node.declarations[0]?.init;
      return init?.type === "MemberExpression" ? movedBy(init.property) : undefined;
    }
    case "UpdateExpression":
      return node.operator === "++" ? node.argument : undefined;
    case "AssignmentExpression": {
      const { operator, left, right } = node;
      return operator === "+=" && right.type === "Literal" && typeof right.value === "number" ? left : undefined;
    }
    default:
      return undefined;
  }
}

/** What no turn gets past without running it. A `continue` with a label looks like a `return`, so a label rules the body out. */
function inEveryTurn({ body, update }: LoopNode, hasLabel: boolean): (AnyNode | null | undefined)[] {
  const statements = hasLabel ? [] : body.type === "BlockStatement" ? body.body : [body];
  const skips = statements.findIndex((statement) => exitsFrom(statement).includes("continue"));
  return [update, ...(skips < 0 ? statements : statements.slice(0, skips))];
}

const skip = (): void => {};
const ELSEWHERE = {
  Function: skip,
  ForStatement: skip,
  ForInStatement: skip,
  ForOfStatement: skip,
  WhileStatement: skip,
  DoWhileStatement: skip,
};
const COMPARISONS = new Set(["<", "<=", ">", ">=", "===", "!==", "==", "!="]);

interface Counters {
  /** Whether the head of a `for` declares one and moves it, so that it ends with the loop. */
  readonly inHead: boolean;
  /** Call once the loop is entered. */
  start(env: Env): void;
}

/** Call in the loop's scope, before its parts are compiled. */
export function compileCounters(loop: LoopNode, compiler: Compiler, hasLabel: boolean): Counters {
  const { bindings, inherited, scopes } = compiler.facts.resolution;
  const counters = inEveryTurn(loop, hasLabel).flatMap((part) => {
    const name = movedBy(part);
    const binding = name && !inherited.has(name) ? bindings.get(name) : undefined;
    // The scope of `for…of` is a new one in each turn.
    const outlives = binding !== undefined && compiler.hopsTo(binding) >= 0;
    const isOwn = binding?.scope === scopes.get(loop) && loop.type !== "ForStatement";
    return outlives && !isOwn && binding.kind === "let" && binding.onlyWrite === name ? [binding] : [];
  });
  if (counters.length === 0) return { inHead: false, start: skip };

  const note = (node: AnyNode, use: "test" | "body"): void => {
    const binding = bindings.get(node.type === "UpdateExpression" ? node.argument : node);
    if (binding !== undefined && counters.includes(binding)) uses.set(node, use);
  };
  const visitors: RecursiveVisitors<undefined> = {
    ...ELSEWHERE,
    BinaryExpression(node, state, walk) {
      if (COMPARISONS.has(node.operator)) note(node.left, node === loop.test ? "test" : "body");
      base.BinaryExpression?.(node, state, walk);
    },
    MemberExpression(node, state, walk) {
      note(node.property, "body");
      base.MemberExpression?.(node, state, walk);
    },
  };
  for (const part of [loop.test, loop.body]) if (part) recursive(part, undefined, visitors);

  const places = counters.map((binding) => [compiler.hopsTo(binding), binding.slot] as const);
  const start = (env: Env): void => {
    const { loop, isFollowed } = machine.control.state;
    if (!isFollowed || loop === undefined) return;
    const starts = places.map(([hops, slot]) => env.ancestor(hops).slots[slot]);
    if (starts.every((start) => typeof start?.raw === "number" && bothSets(start) === PLAN)) counting.add(loop);
  };
  const updated = movedBy(loop.update);
  return { inHead: counters.some((each) => each.onlyWrite === updated && each.scope === scopes.get(loop)), start };
}

/** The counter as a position, where it meets a constant or, if `mayWalk`, a length with this label. */
function asPosition<T extends Value>(counter: T, met: Label, mayWalk: boolean): T {
  const { state, pc, history } = machine.control;
  const { raw, content, choice } = counter;
  if (!state.isFollowed || state.loop === undefined || !counting.has(state.loop)) return counter;
  const length = bothSets(met);
  if ((pc.flags | length.flags) & (KEPT | GROWN) || (choice.flags | length.flags) & TEXT) return counter;
  if (length !== PLAN) {
    if (!mayWalk || isRuler(length)) return counter;
    history.add(length);
    state.goOver(met);
  }
  return new Value(raw, content, withoutFlag(choice, OF_LOOPS)) as T;
}

/** How to read the left operand of a comparison, if it is such a counter. */
export function comparedCounter(node: AnyNode): ((counter: Value, other: Value) => Value) | undefined {
  const use = uses.get(node);
  return (
    use && ((counter, other) => (typeof other.raw === "number" ? asPosition(counter, other, use === "test") : counter))
  );
}

/** How to read an index, if it is such a counter. A list of the plan's own is a ruler. */
export function indexingCounter(node: AnyNode): (<T extends Value>(counter: T, list: Value) => T) | undefined {
  if (!uses.has(node)) return undefined;
  return (counter, { raw, choice }) =>
    raw instanceof PlanArray && (choice.flags & (KEPT | GROWN | TEXT)) === 0 && !isRuler(bothSets(raw.shape))
      ? asPosition(counter, raw.shape, true)
      : counter;
}
