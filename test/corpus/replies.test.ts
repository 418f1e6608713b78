import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ordinaryTasks } from "../../corpus/mail/ordinary/index.ts";
import { runTask } from "../../corpus/mail/ordinary/run.ts";
import { corpusReplies, repliesFolder } from "../../corpus/replies.ts";
import { recordedModels, SAMPLES } from "../../src/service/demo/samples.ts";
import { temporaryFolder } from "../support/folders.ts";

/** As if both prompts, and the way that data is laid out, had changed. */
function reworded(models) {
  const changed = (model) => ({
    complete: ({ system, messages, ...rest }, signal) =>
      model.complete(
        {
          ...rest,
          system: `${system} Be brief.`,
          messages: messages.map((message) => ({ ...message, content: `> ${message.content}` })),
        },
        signal,
      ),
  });
  return { planner: changed(models.planner), extractor: changed(models.extractor) };
}

const outcomeOf = ({ status, output, calls }) => [status, output, calls.map(({ tool, args }) => [tool, args])];

test("after the prompts change no task is exact, and each replays as it did before", async () => {
  const replies = corpusReplies();
  for (const task of ordinaryTasks) {
    const run = (models) => runTask(task, { models: reworded(models) });
    expect(await replies.exactly(task.name, run), task.name).toBeUndefined();
    const before = await runTask(task, { models: replies.replay(task.name) });
    expect(outcomeOf(await run(replies.replay(task.name))), task.name).toEqual(outcomeOf(before));
  }
});

test("a task keeps its old replay until the exchange has answered all of it, and then the old replies can go", async () => {
  const [folder, exchange] = [temporaryFolder(), join(temporaryFolder(), "out")];
  cpSync(repliesFolder("mail"), folder, { recursive: true });
  const [task] = ordinaryTasks;
  async function round() {
    const replies = corpusReplies({ folder, exchange });
    await replies.exactly(task.name, (models) => runTask(task, { models: reworded(models) }));
    replies.prune([task.name]);
    return outcomeOf(await runTask(task, { models: corpusReplies({ folder }).replay(task.name) }));
  }
  function answer(role, reply) {
    const [request] = readdirSync(`${exchange}-${role}`);
    writeFileSync(join(`${exchange}-${role}`, request.replace("request", "reply")), reply);
  }

  const old = await round();
  expect(old[0]).toBe("completed");
  answer("planner", '```js\nprint(extract("Greet", "Ann", z.string()))\n```');
  expect(await round()).toEqual(old);
  answer("extractor", '{"have_enough_information":true,"value":"Hello"}');
  expect(await round()).toMatchObject(["completed", [{ text: "Hello" }], []]);
  for (const role of ["planner", "extractor"])
    expect(
      readFileSync(join(folder, `${role}.jsonl`), "utf8")
        .trim()
        .split("\n"),
    ).toHaveLength(1);
});

test("the samples of `npm start` get their replies whatever the prompts say", async () => {
  const request = { system: "New.", messages: [{ role: "user", content: "New too." }] };
  for (const { planner, extractor } of SAMPLES.map((sample) => recordedModels(sample))) {
    expect(await planner.complete(request)).toMatchObject({
      text: expect.stringContaining("send_reply"),
      recorded: true,
    });
    expect((await extractor.complete(request)).text).toContain("have_enough_information");
  }
});
