/**
 * L22. A planner that has written `secret("9M")` reads that plan again when it writes the next, and may well copy the
 * words without the wrapper, as in `"Up to 9M"`. So what a plan keeps secret is found in its text, whether or not it ran,
 * and a later literal that repeats it is secret too.
 */
import type { AnyNode, Identifier } from "acorn";
import { full } from "acorn-walk";
import type { Binding } from "../resolve/scopes.ts";
import { dottedName, rootName } from "../syntax/parse.ts";
import type { PlanFacts } from "./facts.ts";

const WORD = /[\p{L}\p{N}]+/gu;
/** So short that it is part of many an unrelated word or number. */
const TOO_COMMON = /^(?:\p{L}{1,2}|\p{N}{1,2})$/u;
/** A word of a longer secret that is likely to give it away. */
const TELLING = /\p{N}|.{5}/u;
/** Past this, looking for each would hold the process up, and every literal counts as secret. */
const MOST_SOUGHT = 2000;

const isTextOrNumber = (value: unknown): value is string | number | bigint =>
  typeof value === "string" || typeof value === "number" || typeof value === "bigint";

/** In lower case, one space apart, and with `9,000` as `9000`. */
const wordsOf = (text: string): string[] =>
  text
    .toLowerCase()
    .replace(/(?<=\d)[,.' ](?=\d{3}(?!\d))/g, "")
    .match(WORD) ?? [];

export function secrecyTest(secrets: readonly string[]): (literal: unknown) => boolean {
  if (secrets.length === 0) return () => false;
  const parts = secrets
    .map(wordsOf)
    .flatMap((words) => [words.join(" "), ...words.filter((word) => TELLING.test(word))]);
  const sought = [...new Set(parts)].filter(Boolean).map((part) => (TOO_COMMON.test(part) ? ` ${part} ` : part));
  return (literal) => {
    if (!isTextOrNumber(literal)) return false;
    const text = ` ${wordsOf(String(literal)).join(" ")} `;
    return sought.length > MOST_SOUGHT || sought.some((part) => text.includes(part));
  };
}

function literalOf(node: AnyNode): unknown {
  if (node.type === "TemplateElement") return node.value.cooked;
  return node.type === "Literal" ? (node.regex?.pattern ?? node.value) : undefined;
}

/** The nodes inside the plan's calls of `secret`, and inside whatever is assigned to the variables that those are given. */
function keptSecret({ nodes, resolution, toolCalls }: PlanFacts, uses: readonly Identifier[]): readonly AnyNode[] {
  const calls = nodes.of("CallExpression").filter(({ callee }) => uses.includes(callee as Identifier));
  // `secret` is being handed about, so anything may end up in it.
  if (calls.length < uses.length) return [...nodes.of("Literal"), ...nodes.of("TemplateElement")];
  const assigned = new Map<Binding | undefined, AnyNode[]>();
  for (const { left, right } of nodes.of("AssignmentExpression")) {
    const binding = resolution.bindings.get(rootName(left));
    if (binding) assigned.set(binding, (assigned.get(binding) ?? []).concat(right));
  }
  const found: AnyNode[] = [];
  const reached = new Set<AnyNode>(calls);
  for (const expression of reached) {
    const inside: AnyNode[] = [];
    full(expression, (node) => void inside.push(node));
    // What a tool or the extractor was asked is no part of its answer.
    const isAnswer = inside.some((node) => toolCalls.has(node) || dottedName(node) === "extract");
    if (isAnswer && !calls.includes(expression as never)) continue;
    for (const node of inside) {
      found.push(node);
      const binding = resolution.bindings.get(node);
      if (binding?.declarator?.init) reached.add(binding.declarator.init);
      for (const value of assigned.get(binding) ?? []) reached.add(value);
    }
  }
  return found;
}

/** What the plan writes inside `secret()`, and those of its literals that repeat an earlier secret. */
export function secretsOf(facts: PlanFacts): string[] {
  const { nodes, resolution, earlier, isSecret } = facts;
  const uses = [...resolution.free.keys()].filter(({ name }) => name === "secret");
  if (uses.length === 0 && earlier.secrets.length === 0) return [];
  const own = keptSecret(facts, uses).map(literalOf).filter(isTextOrNumber).map(String);
  // Only the words that were secret already, or each repeat would make more of the language secret.
  const written = [...nodes.of("Literal"), ...nodes.of("TemplateElement")].map(literalOf).filter(isSecret);
  const repeated = written.flatMap((literal) => {
    const words = wordsOf(String(literal)).filter(isSecret);
    return words.length > 0 ? words : [String(literal)];
  });
  return [...new Set([...own, ...repeated])];
}
