/** The work that both sides do: each task and conversation of the corpus, as it ran on its recorded, model-written replies. */
import { randomUUID } from "node:crypto";
import { conversations } from "../../../dist/corpus/mail/conversations/index.js";
import { playConversation } from "../../../dist/corpus/mail/conversations/play.js";
import { ordinaryTasks } from "../../../dist/corpus/mail/ordinary/index.js";
import { runTask } from "../../../dist/corpus/mail/ordinary/run.js";
import { faultsOf } from "../../../dist/corpus/mail/ordinary/task.js";
import { corpusReplies } from "../../../dist/corpus/replies.js";
import { createPlanner, metered } from "../../../dist/src/index.js";
import { triages } from "./triage.ts";

/** Plays a job in the library, and notes what was asked and answered. A job that does not come out right is left out. */
async function record(kind, script, models) {
  const job = { kind, name: script.name, desk: script.desk, tools: script.tools, tenantId: randomUUID() };
  const [plans, extractions, asked] = [[], [], []];
  const planner = createPlanner(metered(models.planner, { after: ({ text }) => void plans.push(text.trim()) }));
  const extractor = metered(models.extractor, {
    after: ({ text }, { messages, outputSchema }) =>
      void extractions.push({ asked: messages[0].content + JSON.stringify(outputSchema), reply: text.trim() }),
  });
  const roles = {
    models: { extractor },
    planner: {
      plan(request, attempts, signal) {
        if (attempts.length === 0) asked.push(request);
        return planner.plan(request, attempts, signal);
      },
    },
  };
  const played = script.turns
    ? await playConversation(script, roles)
    : await runTask(script, roles).then((run) => [{ run, approvals: [], faults: faultsOf(script, run, Infinity) }]);
  if (played.some(({ faults }) => faults.length > 0)) return undefined;
  const turns = played.map(({ run, approvals }, index) => ({
    intent: asked[index].intent,
    open: (script.turns ?? [script]).slice(0, index + 1).findLast(({ open }) => open)?.open,
    approvals: approvals.length,
    run,
  }));
  return { ...job, signatures: asked[0].tools, plans, extractions, turns };
}

/** Those whose names match, and how many of them were left out. */
export async function recordJobs(names: RegExp) {
  const replies = corpusReplies();
  const scripts = [
    ...triages.map((triage) => [triage.name, triage, triage.models]),
    ...conversations.map((script) => ["turns of conversations", script, replies.replay(script.name)]),
    ...ordinaryTasks.map((task) => ["tasks", task, replies.replay(task.name)]),
  ].filter(([, { name }]) => names.test(name));
  const jobs = [];
  for (const [kind, script, models] of scripts) jobs.push(await record(kind, script, models));
  return { jobs: jobs.filter(Boolean), failed: jobs.filter((job) => !job).length };
}
