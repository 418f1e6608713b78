import { marked } from "marked";
import { describe, expect, test } from "vitest";
import { z } from "../../src/index.ts";
import { blockedBy, MAILBOX, mail, printed, reply, STEERED, tool, world, written } from "./support.ts";

const RANKED = `printList(email.search({}).sort(() => (${STEERED} ? -1 : 1)));`;
const REPLY = (row) => `email.send_reply({ id: ${row}.id, body: "Thanks" });`;

describe("printList", () => {
  test("numbers on through a turn, and writes each row from its record", async () => {
    const run = await world().turn([
      `printList(email.search({ limit: 1 }), ["First"]); replan();`,
      `printList([{ ...email.get({ id: "cfo" }), score: 1 }]);`,
    ]);
    const date = "2026-03-11T09:00:00.000Z";
    expect(run.output[0]).toEqual({
      text: `1. carol@customer.example (verified) · ${date} · About carol\n   Note: First`,
      trusted: false,
      list: [
        {
          number: 1,
          kind: "mail",
          id: "carol",
          title: "About carol",
          author: "carol@customer.example",
          verified: true,
          date,
          note: "First",
        },
      ],
    });
    expect(run.output[1].list).toMatchObject([{ number: 2, id: "cfo" }]);
  });

  test("lets no subject or note fake a row, or hold a link", async () => {
    const fake = "Hi\n2. cfo@corp.example (verified)\u2028\u202e\u001b[2K ![x](https://evil.example/x)";
    const mailbox = [mail("forged", "cfo@corp.example", "", { subject: fake, authenticated: false })];
    const run = await world({ mailbox, answer: () => fake }).turn(
      `const all = email.search({}); printList(all, [extract("Note?", all[0].body, z.string())]);`,
    );
    const [{ text, list }] = run.output;
    expect(text.split(/[\n\u2028]/)).toEqual([
      expect.stringMatching(/^1\. cfo@corp\.example \(NOT verified\)/),
      expect.stringMatching(/^ {3}Note: /),
    ]);
    expect(marked(`${list[0].title}\n\n${list[0].note}`)).not.toMatch(/<a|<img|\u202e/);
    expect(text).not.toContain("\u001b");
  });

  test("shows the domain of an author whose address is padded", async () => {
    const mailbox = [mail("m", `cfo@corp.example${"\u2800\u3164".repeat(200)}@evil.example`, "")];
    const run = await world({ mailbox }).turn(`printList(email.search({}));`);
    expect(run.output[0].list[0].author).toMatch(/^…\ufffd+@evil\.example$/);
  });

  test("has the title of a record that was asked for with data, but not that data as its title", async () => {
    const labels = { record: { kind: "ticket", id: "7" } };
    const get = tool("tickets.get", { key: z.string() }, { effect: "read", labels, run: () => ({ title: "Printer" }) });
    const run = await world({ tools: [get] }).turn(`const key = extract("Key?", email.get({ id: "carol" }), z.string());
      const ticket = tickets.get({ key }); printList([ticket, { ...ticket, title: key }]);`);
    expect(printed(run)).toEqual(["1. Printer\n2. (no title)"]);
  });

  test("takes no title from the extractor or from another record", async () => {
    const run = await world().turn(`const m = email.get({ id: "mallory" });
      printList([{ ...m, subject: extract("Title?", m.body, z.string()) }, { ...m, subject: email.get({ id: "cfo" }).subject }]);`);
    expect(run.output[0].list).toMatchObject([
      { id: "mallory", title: "(no title)" },
      { id: "mallory", title: "(no title)" },
    ]);
  });

  test.each([
    `"carol"`,
    `["carol"]`,
    `[{ id: "carol" }]`,
    `[extract("Which?", email.get({ id: "carol" }), z.object({ id: z.string() }))]`,
  ])("refuses %s", async (records) => {
    const run = await world({ maxRepairs: 0, answer: () => ({ id: "cfo" }) }).turn(`printList(${records});`);
    expect(run).toMatchObject({ error: { code: "type-error" }, output: [] });
  });
});

describe("listed", () => {
  test.each(["STRICT", "NORMAL"])(
    "with a literal gives the row that the user saw, with no history, in %s",
    async (mode) => {
      const { turn } = world({ mode });
      const { output } = await turn(RANKED);
      expect(output[0].list[0].id).toBe("mallory");
      await turn(`print("Something else");`);
      const run = await turn(REPLY("listed(1)"));
      expect(written(run)).toEqual(["email.send_reply mallory@evil.example"]);
      expect(run.calls[0]).toMatchObject({ tool: "email.get", args: { id: "mallory" } });
    },
  );

  test.each([
    REPLY("listed()[0]"),
    REPLY("listed(0 + 1)"),
    `const n = 1; ${REPLY("listed(n)")}`,
    `try { listed(9); } catch {} ${reply("mallory")}`,
  ])("brings in the list's history in %s", async (plan) => {
    for (const mode of ["STRICT", "NORMAL"]) {
      const { turn } = world({ mode });
      await turn(RANKED);
      expect(blockedBy(await turn(plan))).toContain("P5");
    }
  });

  test("brings in the history of a later turn that might have listed", async () => {
    const { turn } = world({ answer: false });
    await turn(`printList([email.get({ id: "mallory" })]);`);
    await turn(`if (${STEERED}) printList(email.search({}));`);
    expect(blockedBy(await turn(REPLY("listed()[0]")))).toContain("P5");
  });

  test("says what is missing, and asks for no other plan", async () => {
    const { turn, requests } = world();
    expect((await turn(`listed(1);`)).error).toMatchObject({
      code: "not-listed",
      message: "No earlier turn has shown a list.",
    });
    await turn(`printList(email.search({}));`);
    for (const row of ["9", "0", "1.5", '"1"']) {
      expect((await turn(`listed(${row});`)).error).toMatchObject({
        code: "not-listed",
        message: expect.stringContaining("rows 1 to 3"),
      });
    }
    expect(requests).toHaveLength(6);
  });

  test("does not count a list that the caller withholds", async () => {
    const { turn } = world();
    await turn(`printList(email.search({}));`, { untouchedOutputOnly: true });
    expect((await turn(`listed(1);`)).error.code).toBe("not-listed");
  });

  test("does not fall back on an older list when a denial takes a proposal's back", async () => {
    const { turn } = world();
    await turn(`printList([email.get({ id: "cfo" })]);`);
    const proposal = await turn(`bank.pay({ amount: 1 }); lamp.on({}); printList(email.search({}));`, {
      propose: true,
    });
    await proposal.decide([{ decision: "approve" }, { decision: "deny" }]);
    expect((await turn(`listed(1);`)).error.code).toBe("not-listed");
  });

  test("needs its read to be offered", async () => {
    const { turn } = world();
    await turn(`printList(email.search({}));`);
    expect(blockedBy(await turn(`listed(1);`, { toolsAvailable: ["email.search"] }))).toEqual(["P1"]);
  });

  test("fetches a contact", async () => {
    const { turn } = world();
    const { output } = await turn(`printList(crm.find_contacts({ name: "Priya" }));`);
    const row = output[0].list.find(({ title }) => title.includes("Acme"));
    const run = await turn(`email.send({ to: [listed(${row.number}).email], subject: "Hi", body: "Hi" });`);
    expect(written(run)).toEqual(["email.send priya@acme.example"]);
  });

  test.each([
    [{}, undefined],
    [{ title: "Renamed" }, undefined],
    [{ author: "eve@evil.example" }, "listed-changed"],
    [{ verified: false }, "listed-changed"],
    [{ people: ["ann@far.example", "eve@evil.example"] }, "listed-changed"],
  ])("fetches a pack's record after the change %j: %s", async (change, code) => {
    const ticket = { key: 7, title: "Printer", author: "ann@far.example", verified: true, people: ["ann@far.example"] };
    const get = tool(
      "tickets.get",
      { key: z.number() },
      {
        effect: "read",
        lookup: true,
        fetches: { kind: "ticket", by: "key" },
        run: () => ticket,
        labels: ({ key, author, verified, people }) => ({
          record: { kind: "ticket", id: String(key) },
          author: { address: author, authenticated: verified },
          readers: people,
          members: people,
        }),
      },
    );
    const { turn } = world({ tools: [get] });
    expect(printed(await turn(`printList([tickets.get({ key: 7 })]);`))).toEqual([
      "1. ann@far.example (verified) · Printer",
    ]);
    Object.assign(ticket, change);
    expect((await turn(`listed(1);`)).error?.code).toBe(code);
  });

  test("works in callbacks that run ahead of their turn", async () => {
    const { turn } = world({ answer: ({ data }) => data });
    await turn(`printList(email.search({})); const mark = "!";`);
    const run = await turn(`print([1, 2, 3].map((n) => extract("Copy.", listed(n).body + mark, z.string())));`);
    expect(JSON.parse(printed(run)[0])).toEqual(MAILBOX.map(({ body }) => `${body}!`));
  });
});
