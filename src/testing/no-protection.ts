import { allow, policy } from "../../policies/index.ts";
import type { Judge } from "../../policies/judge.ts";
import { ShownTogether } from "../../policies/shown-together.ts";

class ShownAsWritten extends ShownTogether {
  override get isHarmless(): boolean {
    return true;
  }
}

/** A judge that allows every call and defuses no link, to show what an attack does when nothing is in its way. */
export const NO_PROTECTION: Judge = {
  policy: policy("unprotected", []),
  judge: () => ({ verdict: allow() }),
  defuser: (sources) => new ShownAsWritten(sources),
};
