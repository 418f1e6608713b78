/** Compiled against the installed package, with its declaration files checked too. */
import { defineConfig, defineTool, z } from "camel-runtime";
import { fromAiTool } from "camel-runtime/ai-sdk";
import { block, defaultPolicy, policy, rule } from "camel-runtime/policy";
import { runScenario } from "camel-runtime/testing";

const doubling = { name: "double", description: "Doubles a number.", args: z.object({ n: z.number() }) };
const double = defineTool({ ...doubling, result: z.number(), run: ({ n }) => n * 2 });

// @ts-expect-error A declaration can name only the tool's own arguments. It is never called, since it would throw too.
export const misspelt = () => defineTool({ ...doubling, result: z.number(), open: ["m"], run: ({ n }) => n });

const clock = fromAiTool({ inputSchema: z.object({}), execute: () => Date.now() }, { name: "clock", effect: "read" });

const noSearch = policy("no-search", [defaultPolicy, rule("no-search", "email.search", () => block("Not here."))]);
export default defineConfig({ tools: [double, clock], policies: { noSearch } });

const { status } = await runScenario({ program: "email.search({});", policy: noSearch });
console.log(status);
