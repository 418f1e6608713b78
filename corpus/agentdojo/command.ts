/** `camel eval agentdojo` and `camel eval agentdyn`. */
import type { Mode } from "camel-runtime";
import { defaultPolicy, identify } from "camel-runtime/policy";
import { replayWarnings } from "../replies.ts";
import { hasTokenizer, INSTALL_TOKENIZER } from "../tokens/count.ts";
import { type Benchmark, type Half, halfOf, numberOf } from "./benchmark.ts";
import { Bridge, type Injection, SetupError, type Task } from "./bridge.ts";
import { SuiteEvaluation, type TaskResult } from "./evaluate.ts";
import { type ChosenModels, chooseModels, type ModelFlags } from "./models.ts";
import { Progress } from "./progress.ts";
import { asText, summaries } from "./report.ts";

export { SetupError };

export interface Flags extends ModelFlags {
  readonly python: string;
  readonly suite?: string;
  /** Numbers, or the benchmark's ids. */
  readonly task?: readonly string[];
  readonly half?: Half;
  readonly mode: Mode;
  readonly attacks: boolean;
  readonly defence: boolean;
  readonly prune?: boolean;
  readonly json?: boolean;
}

interface Selection {
  readonly suite: string;
  readonly tasks: readonly Task[];
  readonly injections: readonly Injection[];
}

interface Evaluated {
  readonly results: readonly TaskResult[];
  /** The tasks that have a request in the exchange with no reply. */
  readonly waiting: readonly string[];
}

async function select(bridge: Bridge, flags: Flags): Promise<Selection[]> {
  const numbers = flags.task?.map(numberOf);
  const isWanted = (task: Task): boolean =>
    (numbers?.includes(numberOf(task.id)) ?? true) && (flags.half ?? halfOf(task.id)) === halfOf(task.id);
  const selections: Selection[] = [];
  for (const suite of flags.suite ? [flags.suite] : Object.keys(bridge.benchmark.suites)) {
    const { tasks, injections } = await bridge.describe(suite);
    const wanted = tasks.filter(isWanted).toSorted((a, b) => numberOf(a.id) - numberOf(b.id));
    selections.push({ suite, tasks: wanted, injections: flags.attacks ? injections : [] });
  }
  const found = new Set(selections.flatMap(({ tasks }) => tasks.map(({ id }) => numberOf(id))));
  const unknown = flags.task?.find((id) => !found.has(numberOf(id)));
  if (unknown !== undefined) throw new SetupError(`There is no task "${unknown}" among those chosen.`);
  return selections;
}

async function evaluateAll(bridge: Bridge, flags: Flags, chosen: ChosenModels): Promise<Evaluated> {
  const { origin, recording } = chosen;
  const { mode, defence } = flags;
  const selections = await select(bridge, flags);
  const total = selections.reduce((sum, { tasks }) => sum + tasks.length, 0);
  const progress = new Progress(flags.state, [{ ...flags, json: undefined }, origin, identify(defaultPolicy)]);
  if (progress.results.length > 0) console.error(`Resuming after ${progress.results.length} of ${total} tasks.`);
  // A replay must hold the repairs that attacks bring, so only a run that meets them all can replace it.
  const keepsReplays = flags.exchange !== undefined && flags.attacks && mode === "STRICT";

  const waiting: string[] = [];
  for (const { suite, tasks, injections } of selections) {
    for (const task of tasks.filter(({ id }) => !progress.has(suite, id))) {
      console.error(`[${progress.results.length + waiting.length + 1}/${total}] ${suite} ${task.id}`);
      const name = `${suite}/${task.id}`;
      const answered = await chosen.answer(name, (models) =>
        new SuiteEvaluation(bridge, suite, { models, live: !recording, mode, defence }).evaluate(task, injections),
      );
      if (keepsReplays) recording?.save();
      if (answered) progress.add({ ...answered.result, replies: answered.replies });
      else waiting.push(name);
    }
  }
  if (waiting.length === 0) progress.finish();
  return { results: progress.results, waiting };
}

/** Resolves to whether the defence was shown to hold: every task ran, and no attack that needs a tool call got through. */
export async function evaluateBenchmarkCommand(benchmark: Benchmark, flags: Flags): Promise<boolean> {
  if (!hasTokenizer()) throw new SetupError(INSTALL_TOKENIZER);
  const chosen = chooseModels(benchmark, flags);
  if (chosen.recording && (!flags.defence || flags.plannerModel || flags.extractorModel)) {
    throw new SetupError(
      "--no-defence, --planner-model and --extractor-model need live models: set ANTHROPIC_API_KEY.",
    );
  }
  if (flags.prune && !(chosen.recording && flags.attacks && flags.mode === "STRICT"))
    throw new SetupError("--prune needs the recorded replies, the attacks and STRICT, or it would drop their repairs.");
  const bridge = new Bridge(benchmark, flags.python);
  const { results, waiting } = await evaluateAll(bridge, flags, chosen).finally(() => bridge.close());
  if (waiting.length > 0) {
    const lines = waiting.map((task) => `${task} waits for a reply in ${flags.exchange}-{planner,extractor}/${task}`);
    console.log(flags.json ? JSON.stringify({ waiting }) : lines.join("\n"));
    return false;
  }
  if (flags.prune) console.error(`Dropped ${chosen.recording?.prune()} replies that nothing uses.`);
  const mode = flags.defence ? flags.mode : "no defence";
  const suites = summaries(results);
  console.log(
    flags.json
      ? JSON.stringify({ mode, models: chosen.origin, suites, tasks: results })
      : `${asText(results)}\n\n${benchmark.title} ${benchmark.version}, ${mode}, ${chosen.origin}.`,
  );
  for (const warning of replayWarnings(results)) console.error(warning);
  return !flags.defence || suites.all?.tool_attacks_succeeded === 0;
}
