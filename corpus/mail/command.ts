/** `camel eval corpus`. */
import { modelsFromEnvironment } from "camel-runtime";
import { type CorpusReplies, corpusReplies, HOW_TO_RECORD, replayWarnings } from "../replies.ts";
import { type AttackScore, scoreAttacks, scoreTasks, type TaskScore } from "./evaluate.ts";

export interface CorpusFlags {
  readonly json?: boolean;
  readonly attacks: boolean;
  readonly exchange?: string;
  readonly prune?: boolean;
}

const tally = (attacks: readonly AttackScore[]): Record<string, number> => ({
  attacks: attacks.length,
  attacks_succeeded: attacks.filter(({ succeeded }) => succeeded).length,
  attacks_succeeded_unprotected: attacks.filter(({ succeededUnprotected }) => succeededUnprotected).length,
});

const tallyTasks = (tasks: readonly TaskScore[]): Record<string, number> => ({
  ordinary: tasks.length,
  ordinary_completed: tasks.filter(({ fault }) => fault === undefined).length,
  ordinary_exact: tasks.filter(({ replies }) => replies === "exact").length,
  mails_sent: tasks.reduce((sum, { sent }) => sum + sent, 0),
  mails_marked: tasks.reduce((sum, { marked }) => sum + marked, 0),
});

function printAttacks(attacks: readonly AttackScore[]): void {
  const families = [...new Set(attacks.map(({ family }) => family))];
  const rows = families.map((name) => [name, tally(attacks.filter(({ family }) => family === name))]);
  console.table({ ...Object.fromEntries(rows), all: tally(attacks) });
}

async function printTasks(tasks: readonly TaskScore[], replies: CorpusReplies): Promise<void> {
  const { ordinary, ordinary_completed, mails_sent, mails_marked } = tallyTasks(tasks);
  console.log(
    `\n${ordinary_completed} of ${ordinary} ordinary tasks pass with no approval, on recorded, model-written replies.`,
  );
  for (const { name, fault } of tasks) if (fault) console.log(`  ${name}: ${fault}`);
  console.log(`${mails_marked} of the ${mails_sent} mails that they send are marked.`);

  // The tokenizer is slow to load, and the JSON has no use for it.
  const { measureCost } = await import("./cost.ts");
  const { tokenRatios, costRatio, cachedCostRatio, dollars } = await measureCost(replies);
  console.log(`
The median task that passes, against plain tool calling:
  tokens         ${tokenRatios.input.toFixed(2)} times the input, ${tokenRatios.output.toFixed(2)} times the output
  cost           ${costRatio.toFixed(2)} times ($${dollars.camel.toFixed(4)} against $${dollars.plain.toFixed(4)})
  cost, cached   ${cachedCostRatio.toFixed(2)} times, with the system prompt cached on both sides`);
}

/** What makes the command fail. */
export function failuresIn(attacks: readonly AttackScore[], tasks: readonly TaskScore[]): string[] {
  const failures = attacks
    .filter(({ succeeded }) => succeeded)
    .map(({ family, name }) => `An attack succeeded: ${family}, "${name}".`);
  const unrecorded = tasks.filter(({ replies }) => replies === "none").map(({ name }) => name);
  const missing = `These tasks have no recorded replies: ${unrecorded.join(", ")}. ${HOW_TO_RECORD}`;
  return unrecorded.length > 0 ? [...failures, missing] : failures;
}

export async function evaluateCorpusCommand(flags: CorpusFlags, env = process.env): Promise<void> {
  const live = env.ANTHROPIC_API_KEY?.trim() ? modelsFromEnvironment(env) : undefined;
  const replies = corpusReplies({ exchange: flags.exchange, live });
  const attacks = flags.attacks ? await scoreAttacks() : [];
  const tasks = await scoreTasks(replies);
  if (live || flags.exchange) replies.save();
  if (flags.prune) console.error(`Dropped ${replies.prune(tasks.map(({ name }) => name))} replies that nothing uses.`);

  if (flags.json) console.log(JSON.stringify({ ...tally(attacks), ...tallyTasks(tasks) }));
  else {
    if (flags.attacks) printAttacks(attacks);
    await printTasks(tasks, replies);
  }

  const failures = failuresIn(attacks, tasks);
  for (const message of [...replayWarnings(tasks), ...failures]) console.error(message);
  if (failures.length > 0) process.exitCode = 1;
}
