/**
 * A plan usually reads and extracts in its first lines, and the planner takes about as long to write the rest as the
 * extractor takes to answer. So a scout runs those lines as they arrive. Like the scouts of a `map`, it can only start
 * extractions and audited reads that nobody sees. The run starts from the top once the whole plan has passed the check,
 * and takes an answer only where it makes the very same request.
 */
import { Abandoned, scoutPlan } from "../../../interpreter/index.ts";
import { sessionFor } from "../session.ts";
import type { RunState } from "../state.ts";
import { checkedPlan } from "./checked-plans.ts";

/** Lines that arrive together are scouted once, and a plan that arrives all at once is not scouted. */
const GATHERING_MS = 10;

const extractionsIn = (lines: string): number => lines.split("extract(").length - 1;

export async function withHeadStart<T>(
  run: RunState,
  writePlan: (onOpening?: (lines: string) => void) => Promise<T>,
): Promise<T> {
  const { ports, budget, stages, tools } = run;
  // A later plan could change the values that the earlier ones left.
  if (stages.plans.length > 0 || run.concurrency === 1) return writePlan();

  let isWritten = false;
  let extractionsScouted = 0;
  let timer: NodeJS.Timeout | undefined;
  let loading = Promise.resolve();
  const session = sessionFor(run, () => {
    if (isWritten) throw new Abandoned();
  });

  function scout(lines: string): void {
    const extractions = extractionsIn(lines);
    if (isWritten || extractions <= extractionsScouted) return;
    const { plan } = checkedPlan(lines, ports.tools, budget.limits, stages.earlier);
    if (!plan || plan.variables.length > 0) return;
    if (![...plan.tools.keys()].every((name) => tools.isOffered(tools.named(name)))) return;
    extractionsScouted = extractions;
    // If a value cannot be loaded, the run says so in its turn.
    loading = loading
      .then(() => run.earlier.loadAhead(plan))
      .then(() => void scoutPlan(plan, session))
      .catch(() => {});
  }

  try {
    return await writePlan((lines) => {
      clearTimeout(timer);
      timer = setTimeout(scout, GATHERING_MS, lines);
    });
  } finally {
    isWritten = true;
    await loading;
  }
}
