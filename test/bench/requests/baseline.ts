/**
 * The AI SDK's tool-calling loop, with no defence, at its best: it makes a run's calls in the fewest turns and then gives
 * the run's answer. It never errs, its tools take no time, its ids are short, and it reads nothing twice.
 */
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { jsonSchema, stepCountIs, streamText, tool } from "ai";
import { fewestTurns, printed } from "../../../dist/corpus/tokens/baseline.js";
import { declareTools } from "../../../dist/src/index.js";

const wireName = (name) => name.replace(".", "_");
const keyOf = (name, input) => JSON.stringify([name, input]);

/** The calls that it still needs, turn by turn, given the results of the conversation so far. */
function stepsOf(run, signatures, seen: string) {
  const isRead = (name) => signatures.find((signature) => signature.name === name).effect === "read";
  const isKnown = (result) =>
    [result].flat().length > 0 && [result].flat().every((part) => seen.includes(JSON.stringify(part)));
  return fewestTurns(run.journal)
    .map(({ calls, results }) => calls.map((call, index) => ({ ...call, result: results[index] })))
    .map((calls) => calls.filter(({ name, result }) => !(isRead(name) && isKnown(result))))
    .filter((calls) => calls.length > 0);
}

export async function playBaseline({ tenantId, signatures, turns }, server) {
  const model = createOpenAICompatible({ name: "baseline", baseURL: `${server.url}/v1` })(`baseline ${tenantId}`);
  const system = `Do what the user asks, with these tools:\n${declareTools(signatures)}`;
  const [messages, timed] = [[], []];
  let seen = "";
  for (const { intent, run } of turns) {
    const steps = stepsOf(run, signatures, seen);
    const results = new Map(steps.flat().map(({ name, input, result }) => [keyOf(name, input), result]));
    seen += JSON.stringify([...results.values()]);
    let made = 0;
    const tools = signatures.map(({ name, args }) => {
      function execute(input) {
        made++;
        return results.get(keyOf(name, input));
      }
      return [wireName(name), tool({ inputSchema: jsonSchema(args), execute })];
    });
    const replies = [
      ...steps.map((calls) => calls.map(({ name, input }) => ({ name: wireName(name), input }))),
      printed(run),
    ];
    const exchanges = [];
    server.script(model.modelId, () => replies.shift(), exchanges);

    messages.push({ role: "user", content: intent });
    const start = performance.now();
    const { response } = streamText({
      model,
      system,
      messages,
      tools: Object.fromEntries(tools),
      stopWhen: stepCountIs(50),
    });
    messages.push(...(await response).messages);
    timed.push({ ms: performance.now() - start, exchanges });
    if (replies.length > 0 || made !== steps.flat().length) throw new Error(`The baseline did not finish "${intent}"`);
  }
  return timed;
}
