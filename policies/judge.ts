/** All that stands between a plan and the world, as a run sees it. Nothing in a run can switch it off. */
import { applyBaseline, type Judgement, type TrustEntry } from "./baseline.ts";
import type { Call } from "./call.ts";
import { policy as combined, identify, type Policy } from "./compose.ts";
import { type LinkSources, ShownTogether } from "./shown-together.ts";

export interface Judge {
  /** The policy with the packs' rules. Every audit row carries its name and revision. */
  readonly policy: Policy;
  judge(call: Call, trustList: readonly TrustEntry[]): Judgement;
  /** Defuses the links in texts that will be shown together. */
  defuser(sources: LinkSources): ShownTogether;
}

/** Judges by the baseline, this policy, and the rules of these tools' packs. */
export function judgeBy(chosen: Policy, tools: readonly { readonly rules?: readonly Policy[] }[]): Judge {
  const packRules = new Set(tools.flatMap(({ rules = [] }) => rules));
  const policy = packRules.size === 0 ? chosen : combined(identify(chosen).name, [chosen, ...packRules]);
  return {
    policy,
    judge: (call, trustList) => applyBaseline(call, policy, trustList),
    defuser: (sources) => new ShownTogether(sources),
  };
}
