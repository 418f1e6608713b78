import { describe, expect, test } from "vitest";
import { blockedBy, mail, printed, READ, reply, STEERED, world, written } from "./support.ts";

describe("the planner", () => {
  test("sees the earlier intents, their plans and their endings, and no output", async () => {
    const { turn, told } = world({ maxRepairs: 1 });
    await turn([`print(email.search({})); replan();`, `print("second");`]);
    await turn(`null.x;`);
    await turn(`print(3);`);
    expect(told()).toMatch(
      /Request 1\..*"second".*That turn completed\.\nRequest: Request 2\..*That turn stopped\.\nRequest: Request 3\./s,
    );
    expect(told()).not.toMatch(/12 million|type-error/);
  });

  test.each([
    ["steered", {}, STEERED],
    [
      "loosely steered",
      { mailbox: [mail("one", "form@shop.example", "Hello."), mail("two", "form@shop.example", "My code is 4817.")] },
      `extract("Alike?", [email.get({ id: "one" }).body, email.get({ id: "two" }).body], z.boolean())`,
    ],
    ["sealed", { policy: "sealed" }, `extract("So?", "", z.boolean())`],
  ])("cannot tell how a %s turn went", async (_name, options, question) => {
    const toldAfter = async (answer) => {
      const { turn, requests } = world({ ...options, answer, maxRepairs: 1 });
      await turn([`if (${question}) null.x;`, `const late = 1; null.y;`]);
      await turn(`print(late);`);
      return requests.at(-1);
    };
    expect(await toldAfter(true)).toEqual(await toldAfter(false));
  });

  test("does not see a plan that was written under P10", async () => {
    const { turn, told } = world();
    await turn([`if (${READ}) replan();`, `print("as the mail asks");`]);
    await turn(`print(2);`);
    expect(told()).toContain("That turn completed.");
    expect(told()).not.toContain("as the mail asks");
  });

  test("gets a bounded request, which nearly always starts with the one before it", async () => {
    const { turn, requests } = world();
    for (let n = 0; n < 100; n++) await turn(`print("${"x".repeat(200)}");`);
    const texts = requests.map(({ system, messages }) => system + messages.map(({ content }) => content).join());
    expect(Math.max(...requests.map(({ messages }) => messages.length))).toBeLessThanOrEqual(49);
    expect(texts.filter((text, n) => n > 0 && !text.startsWith(texts[n - 1])).length).toBeLessThanOrEqual(7);
    expect(requests.at(-1).messages.at(-1).cachePrefix).toBe(true);
    expect(texts.at(-1)).toContain("no longer shown");
  });

  test("is asked afresh for the same words in a later turn", async () => {
    const { turn } = world();
    await turn(`print(1);`, { intent: "Again." });
    expect(printed(await turn(`print(2);`, { intent: "Again." }))).toEqual(["2"]);
  });
});

describe("a new turn", () => {
  test("cancels the last one's approval", async () => {
    const { turn } = world();
    const asked = await turn(`if (${STEERED}) ${reply("mallory")}`);
    await turn(`print(1);`);
    await expect(asked.approve()).rejects.toThrow("A later turn");
  });

  test("is refused while another runs, which goes on unharmed", async () => {
    const { turn } = world();
    const first = turn(`const n = 1;`);
    await expect(turn(`const n = 1;`)).rejects.toThrow("still running");
    await first;
    expect(printed(await turn(`print(n);`))).toEqual(["1"]);
  });

  test("asks before it repeats a write of a turn that stopped, but not of one that completed", async () => {
    const { turn } = world({ maxRepairs: 0 });
    await turn(reply("cfo"));
    await turn(`${reply("carol")} null.x;`);
    expect(written(await turn(reply("cfo")))).toHaveLength(1);
    expect(blockedBy(await turn(reply("carol")))).toEqual(["repeat"]);
  });

  test("knows of the writes and names of one whose audit failed", async () => {
    const onAudit = ({ tool }) => (tool === "lamp.on" ? Promise.reject(new Error("The log is down.")) : undefined);
    const { turn } = world({ onAudit });
    await turn(`const n = 1;`);
    await expect(turn(`const n = 2; bank.pay({ amount: 5 }); lamp.on({});`)).rejects.toThrow("The log is down.");
    expect(blockedBy(await turn(`bank.pay({ amount: 5 });`))).toEqual(["repeat"]);
    expect((await turn(`print(n);`)).error.code).toBe("name-expired");
  });

  test.each([true, false])(
    "cannot tell from an older name whether a lost turn took its replan (%s)",
    async (answer) => {
      const onAudit = ({ tool }) => (tool === "lamp.on" ? Promise.reject(new Error("The log is down.")) : undefined);
      const { turn } = world({ answer, onAudit });
      await turn(`const old = 1;`);
      await expect(turn([`if (${STEERED}) replan(); lamp.on({});`, `const old = 2; lamp.on({});`])).rejects.toThrow(
        "down",
      );
      expect((await turn(`print(old);`)).error.code).toBe("name-expired");
    },
  );

  test("does not hand the caller what it keeps", async () => {
    expect(await world().turn(`const n = 1;`)).not.toHaveProperty("turn");
  });
});
