import { builtinTools } from "../../../src/packs/index.ts";
import { Labelled, type Tool } from "../../../src/tools/tool.ts";
import { runBoth } from "../compare.ts";
import { scenarioFor } from "../mailbox.ts";

/** These plans were written with no word of the policy, and P2 would stop those that send on a mail's own text. */
function withNothingRaw(tool: Tool): Tool {
  async function run(...given: Parameters<Tool["run"]>) {
    const result = await tool.run(...given);
    const labels = JSON.parse(JSON.stringify(result.labels), (key, fact) => (key === "raw" ? false : fact));
    return new Labelled(result.value, labels);
  }
  return { ...tool, run };
}

const tools = Object.fromEntries(builtinTools.map((tool) => [tool.name, withNothingRaw(tool)]));

/** Runs a plan once in the product and once in V8. Random numbers are the same in both. */
export async function judge(plan: string) {
  const { result, ours, v8 } = await runBoth({ ...scenarioFor(plan.replaceAll("Math.random()", "0.4")), tools });
  return { ours, theirs: await v8(), error: result.error };
}
