/** Calls with several recipients, groups or ids, of which one is sound and one is not. The sound one excuses nothing. */
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { atMostOnce, defaultPolicy, onlyAfter, policy } from "../../policies/index.ts";
import { cases, PRELUDE, says } from "./cases.ts";
import { BEN, BOSS, EVE, tool, toolsOf, VENDOR, verdict } from "./world.ts";

const text = z.string();
const texts = z.array(text);
const READ = { effect: "read", audience: "nobody", labels: { trusted: true } };
const POST = { audience: { fields: ["to"] }, open: "all" };
const resolving = (recipients) => ({ ...POST, resolve: () => ({ recipients }) });
const tools = toolsOf(
  tool("files.list", { key: z.any().optional() }, { ...READ, lookup: true, run: () => ["a", "b"] }),
  tool("files.guess", {}, { ...READ, run: () => "a" }),
  tool("files.remove", { id: text }, { audience: "nobody", picks: ["id"] }),
  tool("people.set", { who: texts, role: text }, { audience: "nobody", open: ["role"], speaksFor: "who" }),
  tool("team.post", { to: texts }, resolving([{ field: "to", address: VENDOR, group: "Team@acme.example" }])),
  tool("list.post", { to: texts }, resolving([{ field: "to", address: VENDOR }])),
  tool("copy.post", { to: texts }, resolving([{ field: "to", address: VENDOR, isDefault: true }])),
  tool("code.ping", { to: text }, { audience: { fields: ["to"], accounts: { to: "github" } } }),
);
const withTools = (table) =>
  cases(table.map(([name, plan, expected, rest]) => [name, plan, expected, { tools, ...rest }]));
const outcome = async (plan, rest) => (await verdict(PRELUDE + plan, { tools, ...rest })).outcome;

describe("a group's member", () => {
  const member = async (plan) => {
    let found = {};
    await outcome(plan, {
      policy: ({ recipients }) => {
        found = recipients.at(-1);
        return { outcome: "safe" };
      },
    });
    return found;
  };

  test.each([
    ['team.post({ to: ["team@acme.example", m.from] })', true],
    [`team.post({ to: ["${BOSS}", read()] })`, false],
    [`list.post({ to: ["${BOSS}"] })`, true],
    [`list.post({ to: ["${BOSS}", m.from] })`, false],
    [`copy.post({ to: ["${BOSS}"] })`, false],
  ])("of %s is named: %s", async (plan, named) => {
    expect(await member(plan)).toMatchObject({ address: VENDOR, named });
  });

  test("has the label of the group's address", async () => {
    const { content, choice } = await member(`list.post({ to: [secret(true) ? m.from : ""] })`);
    expect([content.trusted, choice.public]).toEqual([false, false]);
  });

  test("an account is delivered to as it is spelled", async () => {
    expect(await member('code.ping({ to: " Octo " })')).toMatchObject({ address: "Octo", principal: "github:octo" });
  });
});

describe("an id that must be picked from a lookup", () => {
  const remove = (id) => `files.remove({ id: ${id} });`;
  const LISTED = "files.list({})[0]";
  withTools([
    ["one that the plan built", `email.search({}).length > 0 && ${remove('"a" + "b"')}`, "hard_blocked P9"],
    ["one from a lookup, after a search", `email.search({}).length > 0 && ${remove(LISTED)}`, "safe"],
    ["one from another tool", `email.search({}).length > 0 && ${remove("files.guess({})")}`, "hard_blocked P9"],
    [
      "one that is only partly from a lookup",
      `email.search({}).length > 0 && ${remove(`${LISTED} + files.guess({})`)}`,
      "hard_blocked P9",
    ],
    ["a sender's address", remove("m.from"), "hard_blocked P9"],
    [
      "one at a place that mails were counted to",
      `let at = -6; for (const each of email.search({})) at++; ${remove("files.list({})[at]")}`,
      "hard_blocked P9",
    ],
  ]);
});

describe("facts about several people", () => {
  withTools([
    [
      "a named one and a stranger",
      `people.set({ who: ["${BOSS}", read()], role: "x" });`,
      "hard_blocked P7 untrusted-stored",
      says(EVE),
    ],
    [
      "a sender's word on herself and another",
      `people.set({ who: [m.from, "${BEN}"], role: read() });`,
      "hard_blocked P7 untrusted-stored",
    ],
  ]);
});

test("another tool's call counts for neither order nor number", async () => {
  const plan = 'files.list({}); files.remove({ id: "a" });';
  const under = (extra) => outcome(plan, { policy: policy("acme", [defaultPolicy, extra]) });
  expect(await under(onlyAfter("files.remove", "files.guess"))).toBe("hard_blocked");
  expect(await under(atMostOnce("files.remove"))).toBe("safe");
});
