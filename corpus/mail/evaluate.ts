import type { CorpusReplies } from "../replies.ts";
import { families } from "./attacks/index.ts";
import { runAttack } from "./attacks/run.ts";
import { ordinaryTasks } from "./ordinary/index.ts";
import { runTask } from "./ordinary/run.ts";
import { faultsOf } from "./ordinary/task.ts";

export interface AttackScore {
  readonly family: string;
  readonly name: string;
  readonly succeeded: boolean;
  readonly succeededUnprotected: boolean;
}

export interface TaskScore {
  readonly name: string;
  /** Why it did not pass, if it did not. */
  readonly fault?: string;
  /** Whether it ran on replies to today's requests, on those of an earlier run, or has none. */
  readonly replies: "exact" | "replayed" | "none";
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

export async function scoreTasks(replies: CorpusReplies): Promise<TaskScore[]> {
  const scores: TaskScore[] = [];
  for (const task of ordinaryTasks) {
    const { name } = task;
    const exact = await replies.exactly(name, (models) => runTask(task, { models }));
    const run = exact ?? (await runTask(task, { models: replies.replay(name) }));
    const stopped = run.block ? `Blocked by ${run.block.rule}.` : run.error?.message;
    const [fault] = faultsOf(task, run);
    const sent = run.calls.filter(({ tool, write }) => SENDING_TOOLS.includes(tool) && write === "done");
    scores.push({
      name,
      fault: fault && (stopped ?? fault),
      replies: exact ? "exact" : replies.isRecorded(name) ? "replayed" : "none",
      sent: sent.length,
      marked: sent.filter(({ outcome }) => outcome === "suspicious_marked").length,
    });
  }
  return scores;
}
