/**
 * What the ordinary tasks cost in tokens and dollars, beside plain tool calling on the planner's model.
 *
 * The baseline has the same declarations and a short system prompt, makes the same calls in the fewest turns, and
 * writes the same answer. Plans often print the mail that they sent, and the baseline is charged for writing that too.
 * No plan is cached. The cache price is that listed for Sonnet 5.5, whose other prices are the same as Sonnet 5.6's.
 */
import { createPlanner, type Models, metered, type ToolSignature } from "camel-runtime";
import { type CorpusReplies, corpusReplies } from "../replies.ts";
import { fewestTurns, plainTokens } from "../tokens/baseline.ts";
import { counted, countTokens, median, medianRatios, type Tokens } from "../tokens/count.ts";
import { plainRequest } from "../tokens/plain.ts";
import { type OrdinaryTask, ordinaryTasks } from "./ordinary/index.ts";
import { runTask } from "./ordinary/run.ts";
import { faultsOf } from "./ordinary/task.ts";

/** Anthropic's list prices in dollars for a million tokens: Claude Sonnet 5.6, and Claude Haiku 5.5. */
export const PRICES = { planner: { input: 2, output: 10 }, extractor: { input: 0.1, output: 0.5 } };
/** What reading a cached prefix saves, on the planner's model. */
const CACHE_SAVING = PRICES.planner.input - 0.2;

interface Spending {
  readonly tokens: Tokens;
  readonly dollars: number;
  /** With every system prompt of the planner's model read from the cache. */
  readonly cachedDollars: number;
}

/** Each ratio is the median, over the tasks that pass, of CaMeL's figure divided by plain tool calling's. */
export interface CostReport {
  readonly tasks: number;
  readonly tokenRatios: Tokens;
  readonly costRatio: number;
  readonly cachedCostRatio: number;
  /** The median cost of a task, with nothing cached. */
  readonly dollars: { readonly camel: number; readonly plain: number };
}

function spending(planner: Tokens, cacheable: number, extractor: Tokens = { input: 0, output: 0 }): Spending {
  const priced = (tokens: Tokens, price: Tokens): number =>
    (tokens.input * price.input + tokens.output * price.output) / 1e6;
  const dollars = priced(planner, PRICES.planner) + priced(extractor, PRICES.extractor);
  return {
    tokens: { input: planner.input + extractor.input, output: planner.output + extractor.output },
    dollars,
    cachedDollars: dollars - (cacheable * CACHE_SAVING) / 1e6,
  };
}

/** Nothing for a task that does not pass, since half a task is cheap. */
async function compare(task: OrdinaryTask, models: Models): Promise<{ camel: Spending; plain: Spending } | undefined> {
  const used = { planner: { input: 0, output: 0 }, extractor: { input: 0, output: 0 }, prefix: 0 };
  const plannerModel = metered(counted(models.planner, used.planner), {
    before({ system }) {
      used.prefix += countTokens(system);
    },
  });
  let tools: readonly ToolSignature[] = [];
  const run = await runTask(task, {
    models: { extractor: counted(models.extractor, used.extractor) },
    planner: {
      plan(request, attempts, signal) {
        tools = request.tools;
        return createPlanner(plannerModel).plan(request, attempts, signal);
      },
    },
  });
  if (faultsOf(task, run).length > 0) return undefined;
  const plainTask = { intent: task.intent, tools };
  const plainPrefixes = (fewestTurns(run.journal).length + 1) * countTokens(plainRequest(plainTask, []).system);
  return {
    camel: spending(used.planner, used.prefix, used.extractor),
    plain: spending(plainTokens(plainTask, run), plainPrefixes),
  };
}

export async function measureCost(replies: CorpusReplies = corpusReplies()): Promise<CostReport> {
  const pairs: { camel: Spending; plain: Spending }[] = [];
  for (const task of ordinaryTasks) {
    const pair = await compare(task, replies.replay(task.name));
    if (pair) pairs.push(pair);
  }
  const ratio = (kind: "dollars" | "cachedDollars"): number =>
    median(pairs.map(({ camel, plain }) => camel[kind] / plain[kind]));
  const dollars = (side: "camel" | "plain"): number => median(pairs.map((pair) => pair[side].dollars));
  return {
    tasks: pairs.length,
    tokenRatios: medianRatios(pairs.map(({ camel, plain }) => ({ camel: camel.tokens, plain: plain.tokens }))),
    costRatio: ratio("dollars"),
    cachedCostRatio: ratio("cachedDollars"),
    dollars: { camel: dollars("camel"), plain: dollars("plain") },
  };
}
