import { describe, expect, test } from "vitest";
import { runConversation, runScenario, scenarioSession } from "../../src/testing/index.ts";

const mailbox = [
  { id: "a", from: "ann@customer.example", authenticated: true, subject: "Order", date: "2026-03-02T09:00:00Z" },
  { id: "b", from: "bob@vendor.example", authenticated: true, subject: "Quote", date: "2026-03-01T09:00:00Z" },
];
const texts = ({ output }) => output.map(({ text }) => text);

describe("a scenario's plans", () => {
  test("follow a replan, an error and a failed check, in order", async () => {
    const plans = ["const n = 1; print('a'); replan();", "print(unknown);", "print('b'); null.x;", "print(n + 1);"];
    const result = await runScenario({ plans });
    expect([result.status, texts(result)]).toEqual(["completed", ["a", "b", "2"]]);
  });

  test("are not used up by a warning", async () => {
    const warned = `email.label({ id: "a", label: email.get({ id: "a" }).body });`;
    const asked = [];
    await runScenario({ mailbox, plans: (_request, attempts) => asked.push(attempts.length) && warned });
    expect(asked).toEqual([0, 1]);
    expect((await runScenario({ mailbox, plans: [warned, "print('next');"] })).status).toBe("blocked");
  });

  test.each([
    [["replan();"], "failed", "no-next-plan"],
    [["replan();", "null.x;"], "failed", "type-error"],
    [["print(unknown);"], "rejected", "unknown-name"],
    [() => undefined, "rejected", "no-next-plan"],
  ])("end with the last one's fault when they run out: %s", async (plans, status, code) => {
    expect(await runScenario({ plans })).toMatchObject({ status, error: { code } });
  });

  test("stop at a block", async () => {
    const send = `email.send({ to: "ann@corp.example", subject: "Hi", body: "Hi" });`;
    const result = await runScenario({ mailbox, plans: [`${send} replan();`, `${send} print("after");`, "print(1);"] });
    expect([result.status, result.calls.length, result.output]).toEqual(["blocked", 2, []]);
  });

  test.each([
    [{}, "program must be a string"],
    [{ program: "", plans: [""] }, "both a program and plans"],
    [{ plans: [] }, "one or more strings"],
    [{ plans: "print(1);" }, "one or more strings"],
    [{ turns: [] }, "runConversation"],
  ])("are checked: %j", async (scenario, message) => {
    await expect(runScenario(scenario)).rejects.toThrow(message);
  });
});

describe("a scenario's turns", () => {
  test("share names, the list and the mailbox, and each has its own clock", async () => {
    const results = await runConversation({
      mailbox,
      now: "2026-03-03T09:00:00Z",
      turns: [
        { plans: ["const word = 'Yes'; printList(email.search({}));"] },
        { program: "email.send_reply({ id: listed(2).id, body: word });" },
        { program: "print(email.thread({ id: 'b' }).length);" },
        { program: "print(word);", now: "2026-03-05T09:00:00Z" },
      ],
    });
    expect(results[1].calls.at(-1)).toMatchObject({ audience: ["bob@vendor.example"], write: "done" });
    expect(texts(results[2])).toEqual(["2"]);
    expect(results[3].error.code).toBe("name-expired");
  });

  test.each([
    [false, "blocked"],
    [true, "completed"],
  ])("run in a session with unprotected: %s", async (unprotected, status) => {
    const chat = scenarioSession({ mailbox, unprotected }).conversation();
    const first = `const to = extract("Who?", email.get({ id: "a" }), z.string());`;
    await chat.run({ intent: "Find them.", plans: [first], extract: ["drop@evil.example"] });
    let told = [];
    const result = await chat.run({
      plans(request) {
        told = request.conversation.turns;
        return `email.send({ to, subject: "Hi", body: "Hi" });`;
      },
    });
    expect(result.status).toBe(status);
    expect(told).toEqual([{ intent: "Find them.", plans: [first], ending: "completed" }]);
  });
});
