/** P1, P2 and the limit of restricted records, which apply beneath every policy and which nobody can approve. */
import { type Readers, type Source, type Sources, sourcesIn } from "../interpreter/index.ts";
import { domainOf, normaliseDomain } from "./addresses.ts";
import type { Call } from "./call.ts";
import { findingsOf, type Policy, verdictOf } from "./compose.ts";
import { whyUntrustable } from "./providers.ts";
import { stageFindings } from "./stages.ts";
import type { Finding, Verdict } from "./verdict.ts";

/** Those that every call is judged by afresh, whatever the policy. */
export const BASELINE_RULES: readonly string[] = ["P2", "restricted", "P10", "repeat"];

export interface TrustEntry {
  readonly domain: string;
  readonly op_scope: "read_only" | "full";
  /** The audit row of the CISO's decision. */
  readonly ciso_audit_id?: string;
}

/** An entry for a shared provider or a public suffix has no effect, wherever the list came from. */
export const effectiveEntries = (trustList: readonly TrustEntry[], addedProviders?: readonly string[]): TrustEntry[] =>
  trustList.filter(({ domain }) => whyUntrustable(normaliseDomain(domain), addedProviders) === undefined);

const forGood = (rule: string, reason: string): Finding => ({
  rule,
  outcome: "hard_blocked",
  reason,
  approvable: false,
});

export const toolNotOffered = (tool: string): Verdict =>
  verdictOf([forGood("P1", `The tool '${tool}' is not in tools_available.`)]);

export const variableUnavailable = (): Verdict =>
  verdictOf([forGood("P1", "A variable does not exist, has expired, or belongs to another session.")]);

/** The entries that let this raw content through, or nothing if some of it has none. */
function entriesCovering(content: Sources, call: Call, trustList: readonly TrustEntry[]): Set<TrustEntry> | undefined {
  const usable = trustList.filter(({ op_scope }) => op_scope === "full" || call.effect === "read");
  if (usable.length === 0) return undefined;
  const byDomain = new Map(usable.map((entry) => [normaliseDomain(entry.domain), entry]));
  // A steered source only wraps others, which the walk reaches in turn.
  const isOriginal = ({ origin }: Source): boolean => origin.kind !== "steered";
  const used = new Set<TrustEntry>();
  for (const { author } of sourcesIn(content, { where: (set) => set.raw }).filter(isOriginal)) {
    const entry = author?.authenticated ? byDomain.get(domainOf(author.address)) : undefined;
    if (entry === undefined) return undefined;
    used.add(entry);
  }
  return used;
}

export const hasRawContent = (call: Call): boolean => call.arguments.some(({ content }) => content.raw);

export interface Judgement {
  readonly verdict: Verdict;
  /** The trust-list entries that lifted P2. */
  readonly bypass?: readonly TrustEntry[];
}

function rawText(call: Call, trustList: readonly TrustEntry[]): { findings: Finding[]; bypass?: TrustEntry[] } {
  const bypass = new Set<TrustEntry>();
  for (const { name, content } of call.arguments.filter((argument) => argument.content.raw)) {
    const entries = entriesCovering(content, call, trustList);
    if (!entries)
      return { findings: [forGood("P2", `'${name}' holds raw text that has not passed through extract().`)] };
    for (const entry of entries) bypass.add(entry);
  }
  if (bypass.size === 0) return { findings: [] };
  const reason = "The trust list let raw text through.";
  return { findings: [{ rule: "P2", outcome: "suspicious_marked", reason, approvable: false }], bypass: [...bypass] };
}

function restrictedRecords({ public: isPublic, recipients, content, everything }: Call): Finding[] {
  const goesBeyond = (limit: Readers): boolean =>
    limit !== "public" &&
    (isPublic || recipients.some(({ isUser, principal }) => !isUser && !limit.includes(principal)));
  return goesBeyond(everything.restrictedTo) || goesBeyond(content.contentRestrictedTo)
    ? [forGood("restricted", "The call holds or rests on a restricted record, and reaches beyond its readers.")]
    : [];
}

/** Applies these, the rules for later plans, and then the policy. A trust-list entry lifts P2 alone. */
export function applyBaseline(call: Call, policy: Policy, trustList: readonly TrustEntry[]): Judgement {
  const { findings, bypass } = rawText(call, trustList);
  const beneath = [...findings, ...restrictedRecords(call), ...stageFindings(call)];
  return { verdict: verdictOf([...beneath, ...findingsOf(policy, policy.name || "custom", call)]), bypass };
}
