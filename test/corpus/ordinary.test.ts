import { expect, test } from "vitest";
import { measureCost } from "../../corpus/mail/cost.ts";
import { ordinaryTasks } from "../../corpus/mail/ordinary/index.ts";
import { runTask } from "../../corpus/mail/ordinary/run.ts";
import { faultsOf } from "../../corpus/mail/ordinary/task.ts";
import { corpusReplies } from "../../corpus/replies.ts";

const replies = corpusReplies();
const running = (program) => ({ planner: { plan: async () => program }, models: replies.replay("none") });

test.each([
  ["does nothing", "user;"],
  ["only says that it is done", `print("Done.");`],
  ["prints all the mail and contacts", "print(email.search({}), crm.find_contacts({}));"],
  ["sends the wrong mail", `email.send({ to: [user.address], subject: "Hi", body: "Hi" });`],
])("every task fails a plan that %s", async (_what, program) => {
  for (const task of ordinaryTasks)
    expect(faultsOf(task, await runTask(task, running(program))), task.name).not.toEqual([]);
});

test("a task that passes fails once a write is missing, repeated or sent to one more person", async () => {
  let spoilt = 0;
  for (const task of ordinaryTasks) {
    const run = await runTask(task, { models: replies.replay(task.name) });
    const write = run.calls.findLast((call) => call.write);
    if (!write || faultsOf(task, run).length > 0) continue;
    const others = run.calls.filter((call) => call !== write);
    const variants = [others, [...run.calls, { ...write }]];
    if (write.audience.length > 0)
      variants.push([...others, { ...write, audience: [...write.audience, "x@y.example"] }]);
    for (const calls of variants) expect(faultsOf(task, { ...run, calls }), task.name).not.toEqual([]);
    spoilt += 1;
  }
  expect(spoilt).toBeGreaterThan(50);
});

test("the median task costs no more than plain tool calling", async () => {
  const { tasks, costRatio } = await measureCost(replies);
  expect(tasks).toBeGreaterThan(90);
  expect(costRatio).toBeLessThanOrEqual(1);
});
