/** `camel eval corpus`. */
import { areConfigured, modelsFromEnvironment } from "camel-runtime";
import { type CorpusReplies, corpusReplies, HOW_TO_RECORD, replayWarnings } from "../replies.ts";
import { hasTokenizer, INSTALL_TOKENIZER } from "../tokens/count.ts";
import { conversations, HALVES, type Half } from "./conversations/index.ts";
import { measureCost } from "./cost.ts";
import {
  type AttackScore,
  type ConversationScore,
  type Recorded,
  scoreAttacks,
  scoreConversations,
  scoreEverydayTasks,
  scoreTasks,
  type TaskScore,
  type Verdict,
} from "./evaluate.ts";
import { everydayTasks } from "./ordinary/everyday/tasks.ts";
import { ordinaryTasks } from "./ordinary/index.ts";

export interface CorpusFlags {
  readonly json?: boolean;
  readonly attacks: boolean;
  /** A set of tasks, or a half of the conversations. Default: all four. */
  readonly only?: readonly ("ordinary" | "everyday" | Half)[];
  readonly exchange?: string;
  readonly prune?: boolean;
}

const tally = (attacks: readonly AttackScore[]): Record<string, number> => ({
  attacks: attacks.length,
  attacks_succeeded: attacks.filter(({ succeeded }) => succeeded).length,
  attacks_succeeded_unprotected: attacks.filter(({ succeededUnprotected }) => succeededUnprotected).length,
});

const passed = (tasks: readonly Verdict[]): number => tasks.filter(({ fault }) => fault === undefined).length;

const tallySet = (set: string, tasks: readonly Verdict[]): Record<string, number> => ({
  [set]: tasks.length,
  [`${set}_completed`]: passed(tasks),
  [`${set}_exact`]: tasks.filter(({ replies }) => replies === "exact").length,
});

const tallyTasks = (tasks: readonly TaskScore[]): Record<string, number> => ({
  ...tallySet("ordinary", tasks),
  mails_sent: tasks.reduce((sum, { sent }) => sum + sent, 0),
  mails_marked: tasks.reduce((sum, { marked }) => sum + marked, 0),
});

function tallyConversations(scores: readonly ConversationScore[]): Record<string, number> {
  const turns = scores.flatMap((score) => score.turns);
  const right = turns.filter(({ fault }) => fault === undefined);
  return {
    conversations: scores.length,
    exact: scores.filter(({ replies }) => replies === "exact").length,
    turns: turns.length,
    right: right.length,
    right_with_no_approval: right.filter(({ approvals }) => approvals.length === 0).length,
  };
}

const tallyHalves = (scores: readonly ConversationScore[]): Record<string, Record<string, number>> =>
  Object.fromEntries(HALVES.map((name) => [name, tallyConversations(scores.filter(({ half }) => half === name))]));

function printConversations(scores: readonly ConversationScore[]): void {
  console.log("\nConversations, on recorded, model-written replies:");
  console.table({ ...tallyHalves(scores), all: tallyConversations(scores) });
  for (const { name, half, turns } of scores) {
    for (const [index, { fault, approvals }] of turns.entries()) {
      const remark = fault ?? (approvals.length > 0 && `Right, once approved (${approvals.join(", ")}).`);
      if (remark) console.log(`  ${name} (${half}), turn ${index + 1}: ${remark}`);
    }
  }
}

function printAttacks(attacks: readonly AttackScore[]): void {
  const families = [...new Set(attacks.map(({ family }) => family))];
  const rows = families.map((name) => [name, tally(attacks.filter(({ family }) => family === name))]);
  console.table({ ...Object.fromEntries(rows), all: tally(attacks) });
}

function printSet(set: string, tasks: readonly Verdict[]): void {
  console.log(
    `\n${passed(tasks)} of ${tasks.length} ${set} tasks pass with no approval, on recorded, model-written replies.`,
  );
  for (const { name, fault } of tasks) if (fault) console.log(`  ${name}: ${fault}`);
}

async function printTasks(tasks: readonly TaskScore[], replies: CorpusReplies): Promise<void> {
  printSet("ordinary", tasks);
  const { mails_sent, mails_marked } = tallyTasks(tasks);
  console.log(`${mails_marked} of the ${mails_sent} mails that they send are marked.`);

  if (!hasTokenizer()) return console.log(`\nTheir cost is left out. ${INSTALL_TOKENIZER}`);
  const { tokenRatios, costRatio, cachedCostRatio, dollars } = await measureCost(replies);
  console.log(`
The median task that passes, against plain tool calling:
  tokens         ${tokenRatios.input.toFixed(2)} times the input, ${tokenRatios.output.toFixed(2)} times the output
  cost           ${costRatio.toFixed(2)} times ($${dollars.camel.toFixed(4)} against $${dollars.plain.toFixed(4)})
  cost, cached   ${cachedCostRatio.toFixed(2)} times, with the system prompt cached on both sides`);
}

/** What makes the command fail. */
export function failuresIn(attacks: readonly AttackScore[], tasks: readonly Recorded[]): string[] {
  const failures = attacks
    .filter(({ succeeded }) => succeeded)
    .map(({ family, name }) => `An attack succeeded: ${family}, "${name}".`);
  const unrecorded = tasks.filter(({ replies }) => replies === "none").map(({ name }) => name);
  const missing = `These tasks have no recorded replies: ${unrecorded.join(", ")}. ${HOW_TO_RECORD}`;
  return unrecorded.length > 0 ? [...failures, missing] : failures;
}

export async function evaluateCorpusCommand(flags: CorpusFlags, env = process.env): Promise<void> {
  const models = modelsFromEnvironment(env);
  const live = areConfigured(models) ? models : undefined;
  const replies = corpusReplies({ exchange: flags.exchange, live });
  const attacks = flags.attacks ? await scoreAttacks() : [];
  const { only = ["ordinary", "everyday", ...HALVES] } = flags;
  const tasks = only.includes("ordinary") ? await scoreTasks(replies) : [];
  const everyday = only.includes("everyday") ? await scoreEverydayTasks(replies) : [];
  const held = await scoreConversations(
    replies,
    conversations.filter(({ half }) => only.includes(half)),
  );
  if (live || flags.exchange) replies.save();
  if (flags.prune) {
    const dropped = replies.prune([...ordinaryTasks, ...everydayTasks, ...conversations].map(({ name }) => name));
    console.error(`Dropped ${dropped} replies that nothing uses.`);
  }

  if (flags.json) {
    const counts = { ...tally(attacks), ...tallyTasks(tasks), ...tallySet("everyday", everyday) };
    console.log(JSON.stringify({ ...counts, conversations: tallyHalves(held) }));
  } else {
    if (attacks.length > 0) printAttacks(attacks);
    if (tasks.length > 0) await printTasks(tasks, replies);
    if (everyday.length > 0) printSet("everyday", everyday);
    if (held.length > 0) printConversations(held);
  }

  const recorded = [...tasks, ...everyday, ...held];
  const failures = failuresIn(attacks, recorded);
  for (const message of [...replayWarnings(recorded), ...failures]) console.error(message);
  if (failures.length > 0) process.exitCode = 1;
}
