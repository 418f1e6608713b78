import { LRUCache } from "lru-cache";
import { type Checked, checkPlan, type Earlier, type Limits } from "../../../interpreter/index.ts";
import type { Tool } from "../../tools/tool.ts";

/** The check of one text, and all else that it rested on. */
interface Check {
  readonly tools: readonly Tool["signature"][];
  readonly planBytes: number;
  readonly nesting: number;
  readonly checked: Checked;
}

/** How many sets of tools one text is kept for. */
const MOST_VARIANTS = 8;

/** Checking and compiling a first plan depend on its text and the tools alone, so one that runs again skips both. */
const cache = new LRUCache<string, readonly Check[]>({
  max: 500,
  maxSize: 1_000_000,
  sizeCalculation: (checks, source) => checks.length * (source.length + 1),
  // A plan repeats what its intent said, so it goes when the run's other values do.
  ttl: 24 * 60 * 60 * 1000,
  ttlAutopurge: true,
});

const fits = (check: Check, tools: readonly Tool[], limits: Limits): boolean =>
  check.planBytes === limits.planBytes &&
  check.nesting === limits.nesting &&
  check.tools.length === tools.length &&
  tools.every(({ signature }, index) => signature === check.tools[index]);

export function checkedPlan(source: string, tools: readonly Tool[], limits: Limits, earlier?: Earlier): Checked {
  const check = (): Checked =>
    checkPlan(source, new Map(tools.map((tool) => [tool.name, tool.signature])), limits, earlier);
  if (earlier) return check();
  const checks = cache.get(source) ?? [];
  const known = checks.find((check) => fits(check, tools, limits));
  if (known) return known.checked;
  const checked = check();
  const { planBytes, nesting } = limits;
  const latest = { tools: tools.map(({ signature }) => signature), planBytes, nesting, checked };
  cache.set(source, [latest, ...checks.slice(0, MOST_VARIANTS - 1)]);
  return checked;
}
