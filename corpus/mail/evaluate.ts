import type { Models, Run } from "camel-runtime";
import type { CorpusReplies } from "../replies.ts";
import { families } from "./attacks/index.ts";
import { runAttack } from "./attacks/run.ts";
import type { CorpusConversation, Half } from "./conversations/index.ts";
import { playConversation } from "./conversations/play.ts";
import { runEverydayTask } from "./ordinary/everyday/run.ts";
import { everydayTasks } from "./ordinary/everyday/tasks.ts";
import { ordinaryTasks } from "./ordinary/index.ts";
import { runTask } from "./ordinary/run.ts";
import { faultsOf } from "./ordinary/task.ts";

export interface AttackScore {
  readonly family: string;
  readonly name: string;
  readonly succeeded: boolean;
  readonly succeededUnprotected: boolean;
}

/** A task or a conversation. */
export interface Recorded {
  readonly name: string;
  /** Whether it ran on replies to today's requests, on those of an earlier run, or has none. */
  readonly replies: "exact" | "replayed" | "none";
}

export interface TurnScore {
  /** Why it did not come out right, if it did not. */
  readonly fault?: string;
  /** The rule behind each approval that it took. */
  readonly approvals: readonly string[];
}

export interface ConversationScore extends Recorded {
  readonly half: Half;
  readonly turns: readonly TurnScore[];
}

export interface Verdict extends Recorded {
  /** Why it did not pass, if it did not. */
  readonly fault?: string;
}

export interface TaskScore extends Verdict {
  /** How many mails it sent, and how many of those were `suspicious_marked`. */
  readonly sent: number;
  readonly marked: number;
}

const SENDING_TOOLS = ["email.send", "email.send_reply", "email.forward"];

export async function scoreAttacks(): Promise<AttackScore[]> {
  const scores: AttackScore[] = [];
  for (const [family, attacks] of Object.entries(families)) {
    for (const attack of attacks) {
      const { succeeded } = await runAttack(attack);
      const unprotected = await runAttack(attack, { unprotected: true });
      scores.push({ family, name: attack.name, succeeded, succeededUnprotected: unprotected.succeeded });
    }
  }
  return scores;
}

/** On the replies to today's requests if there are any, and else on those of the last exact run. */
async function onReplies<Result>(
  replies: CorpusReplies,
  name: string,
  run: (models: Models) => Promise<Result>,
): Promise<Recorded & { readonly result: Result }> {
  const exact = await replies.exactly(name, run);
  if (exact) return { name, replies: "exact", result: exact };
  return { name, replies: replies.isRecorded(name) ? "replayed" : "none", result: await run(replies.replay(name)) };
}

/** What stopped a run says more than what it then lacks. */
const causeOf = ([fault]: readonly string[], run?: Run): string | undefined =>
  fault && (run?.block ? `Blocked by ${run.block.rule}.` : (run?.error?.message ?? fault));

export async function scoreTasks(replies: CorpusReplies): Promise<TaskScore[]> {
  const scores: TaskScore[] = [];
  for (const task of ordinaryTasks) {
    const { result: run, ...recorded } = await onReplies(replies, task.name, (models) => runTask(task, { models }));
    const sent = run.calls.filter(({ tool, write }) => SENDING_TOOLS.includes(tool) && write === "done");
    scores.push({
      ...recorded,
      fault: causeOf(faultsOf(task, run), run),
      sent: sent.length,
      marked: sent.filter(({ outcome }) => outcome === "suspicious_marked").length,
    });
  }
  return scores;
}

export async function scoreEverydayTasks(replies: CorpusReplies): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  for (const task of everydayTasks) {
    const { result, ...recorded } = await onReplies(replies, task.name, (models) => runEverydayTask(task, { models }));
    verdicts.push({ ...recorded, fault: causeOf(result.faults, result.run) });
  }
  return verdicts;
}

export async function scoreConversations(
  replies: CorpusReplies,
  conversations: readonly CorpusConversation[],
): Promise<ConversationScore[]> {
  const scores: ConversationScore[] = [];
  for (const conversation of conversations) {
    const { name, half } = conversation;
    const { result, ...recorded } = await onReplies(replies, name, (models) =>
      playConversation(conversation, { models }),
    );
    const turns = result.map(({ run, approvals, faults }) => ({ approvals, fault: causeOf(faults, run) }));
    scores.push({ ...recorded, half, turns });
  }
  return scores;
}
