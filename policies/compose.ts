/** Rules and policies. Both are plain functions from a call to a verdict, so a policy can be a rule of another. */
import type { Json } from "../interpreter/index.ts";
import type { Call, ToolArguments } from "./call.ts";
import { allow, type Finding, OUTCOMES, type Verdict } from "./verdict.ts";

export interface Policy {
  (call: Call): Verdict;
  /** The names of the rules in it. */
  readonly rules?: readonly string[];
  /** Changes when its rules do. Every audit row carries it. */
  readonly revision?: string;
}

/** FNV-1a. It tells one revision from another, and guards against nobody. */
function fingerprint(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const character of text)
    hash = BigInt.asUintN(64, (hash ^ BigInt(character.codePointAt(0) ?? 0)) * 0x100000001b3n);
  return hash.toString(16).padStart(16, "0");
}

const revisions = new WeakMap<object, string>();

export function identify(policy: Policy): { name: string; revision: string } {
  const revision = policy.revision ?? revisions.get(policy) ?? fingerprint(String(policy));
  revisions.set(policy, revision);
  return { name: policy.name || "custom", revision };
}

function named(name: string, judge: (call: Call) => Verdict, rules: readonly string[], revision: () => string): Policy {
  let known: string | undefined;
  return Object.defineProperties(judge, {
    name: { value: name },
    rules: { value: rules },
    revision: { get: () => (known ??= revision()) },
  });
}

/** The same policy, with a revision that also tells of something else, such as the text of its module. */
export function revised(original: Policy, digest: string, name = identify(original).name): Policy {
  const revision = (): string => `${identify(original).revision}+${digest}`;
  return named(name, (call) => original(call), original.rules ?? [name], revision);
}

/** The findings that `verdictOf` made, which need no second look. */
const vetted = new WeakSet<Verdict>();

const strictness = ({ outcome, approvable }: Finding): number => OUTCOMES.indexOf(outcome) * 2 + (approvable ? 0 : 1);

/** The strictest finding wins, and the earliest among equals. */
export function verdictOf(findings: readonly Finding[]): Verdict {
  if (findings.length === 0) return allow();
  const sorted = findings.toSorted((a, b) => strictness(b) - strictness(a));
  const { outcome, reason, approvable } = sorted[0] as Finding;
  // A policy that copies this verdict without its findings must not hand an approver's block to the user.
  const approver = approvable ? sorted.find((finding) => finding.approver !== undefined)?.approver : undefined;
  const verdict = Object.freeze({
    outcome,
    reason: outcome === "safe" ? undefined : reason,
    approvable,
    ...(approver !== undefined && { approver }),
    findings: sorted,
  });
  vetted.add(verdict);
  return verdict;
}

const exceptions = new WeakMap<Finding, unknown>();

/** What the rule behind this finding threw. It may hold data, so it is for the rule's author and never for a log. */
export const thrownBehind = (finding: Finding): unknown => exceptions.get(finding);

const fault = (rule: string, what: string): Finding[] => [
  { rule, outcome: "error", reason: `The rule '${rule}' ${what}.`, approvable: false },
];

/** Runs a rule. If it throws or answers nonsense the outcome is `error`; what it threw may hold data, so no reason has it. */
export function findingsOf(judge: (call: Call) => unknown, rule: string, call: Call): readonly Finding[] {
  let answer: unknown;
  try {
    answer = judge(call);
  } catch (error) {
    const findings = fault(rule, "threw an exception");
    for (const finding of findings) exceptions.set(finding, error);
    return findings;
  }
  return answer === allow() ? [] : findingsIn(answer, rule);
}

function findingsIn(answer: unknown, rule: string): readonly Finding[] {
  if (answer instanceof Promise) answer.catch(() => undefined);
  if (vetted.has(answer as Verdict)) return (answer as Verdict).findings ?? [];
  const { outcome, reason: given, approvable, approver } = (answer ?? {}) as Partial<Verdict>;
  if (outcome === "safe" && given === undefined) return [];
  const reason = given ?? `The rule '${rule}' gave no reason.`;
  if (outcome === undefined || !OUTCOMES.includes(outcome) || typeof reason !== "string")
    return fault(rule, "did not return a verdict");
  if (approver !== undefined && (typeof approver !== "string" || approver === ""))
    return fault(rule, "named an approver that is not a role");
  const mayBeLifted = outcome === "hard_blocked" && approvable === true;
  return [{ rule, outcome, reason, approvable: mayBeLifted, ...(mayBeLifted && approver && { approver }) }];
}

type ToolName = keyof ToolArguments | (string & {});
type Subject = ToolName | { readonly name: string; parse(args: Json): unknown };
type ArgumentsOf<Tool> = Tool extends keyof ToolArguments
  ? ToolArguments[Tool]
  : Tool extends { parse(args: Json): infer Args }
    ? Args
    : Record<string, Json | undefined>;

/**
 * A named rule, for every call or for calls of some tools.
 *
 * @example
 * const noBcc = rule("no-bcc", "email.send", (call) => (call.args.bcc ? block("Bcc is not allowed.") : allow()));
 */
export function rule(name: string, judge: (call: Call) => Verdict): Policy;
export function rule<const Tool extends Subject>(
  name: string,
  tools: Tool | readonly Tool[],
  judge: (call: Call<ArgumentsOf<Tool>>) => Verdict,
): Policy;
export function rule(name: string, ...rest: unknown[]): Policy {
  const judge = rest.at(-1) as (call: Call) => Verdict;
  if (typeof judge !== "function") throw new TypeError(`The rule '${name}' needs a function as its last argument.`);
  const subjects = rest.length > 1 ? ([rest[0]].flat() as Subject[]) : undefined;
  const tools = subjects?.map((tool) => (typeof tool === "string" ? tool : tool.name));
  const apply = (call: Call): Verdict =>
    tools && !tools.includes(call.tool) ? allow() : verdictOf(findingsOf(judge, name, call));
  return named(name, apply, [name], () => fingerprint(`${name} ${tools} ${judge}`));
}

/**
 * Applies every rule to every call. The strictest verdict wins.
 *
 * @example
 * export default policy("acme", [defaultPolicy, noBcc]);
 */
export function policy(name: string, rules: readonly Policy[], options: { revision?: string } = {}): Policy {
  if (!rules.every((each) => typeof each === "function"))
    throw new TypeError(`Each rule of '${name}' must be a function.`);
  const apply = (call: Call): Verdict => {
    const findings: Finding[] = [];
    for (const each of rules) findings.push(...findingsOf(each, each.name || name, call));
    return verdictOf(findings);
  };
  const names = rules.flatMap((each) => each.rules ?? [each.name || name]);
  return named(
    name,
    apply,
    names,
    () => options.revision ?? fingerprint(rules.map((each) => identify(each).revision).join()),
  );
}
