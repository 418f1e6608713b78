/** What reaches an outsider beside a call's text: through a failure, a store, a header or an address. */
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { author, raw, record, trusted } from "../../src/tools/marked-schemas.ts";
import { ToolError } from "../../src/tools/tool.ts";
import { cases, says } from "./cases.ts";
import { BOSS, EVE, mail, tool, toolsOf, VENDOR, world } from "./world.ts";

const text = z.string();
const ASKED = "hard_blocked P5 steered-sent release";
const STEER = "read([m.body, boss()]);";
const LOOKUP = { effect: "read", audience: "nobody", lookup: true };
const STORE = { audience: "nobody", open: "all", labels: { trusted: true } };
const FAILS = { errors: { no: "No." }, run: () => Promise.reject(new ToolError({ code: "no" })) };
const ticket = (authenticated) => ({
  record: { kind: "ticket", id: "1" },
  author: { address: EVE, authenticated },
  readers: [EVE],
  members: "readers",
  parts: [
    { fields: ["from"], envelope: true },
    { fields: ["floor"], trusted: true, readers: [] },
  ],
});
const TICKET = { ...LOOKUP, run: () => ({ from: EVE, text: "Offer", floor: 9 }) };

const tools = toolsOf(
  tool("vault.read", {}, { ...LOOKUP, labels: { trusted: true }, run: () => "pin" }),
  tool("room.refuse", { when: text }, { ...STORE, ...FAILS }),
  tool("room.book", { when: text }, { ...STORE, lookup: true, run: () => ({ clash: true }) }),
  tool("club.join", { who: text }, { ...STORE, run: () => ({ known: true }) }),
  tool("hr.find", {}, { ...LOOKUP, ...FAILS, labels: { readers: [BOSS], restricted: true } }),
  tool("desk.ticket", {}, { ...TICKET, labels: ticket(true) }),
  tool("desk.unverified", {}, { ...TICKET, labels: ticket(false) }),
  tool("notes.add", { text }, STORE),
  tool(
    "chat.post",
    { to: z.number().default(42), text },
    { audience: { fields: ["to"], accounts: { to: "chat" } }, open: "all" },
  ),
  tool("shop.pay", { amount: text, memo: text }, { audience: "nobody", open: ["memo"] }),
  tool("shop.gift", { to: text, memo: text }, { audience: { fields: ["to"] }, grants: true, open: ["memo"] }),
  tool(
    "shop.send",
    { to: text, amount: z.number(), memo: text },
    { audience: { fields: ["to"] }, grants: true, open: "all" },
  ),
  tool(
    "team.list",
    { name: text },
    { ...LOOKUP, result: trusted(z.array(z.object({ to: text }))), run: () => [{ to: EVE }] },
  ),
);
const withTools = (table) =>
  cases(table.map(([name, plan, expected, rest]) => [name, plan, expected, { tools, ...rest }]));
const from = (sender, rest) => ({ mailbox: [...world.mailbox, mail("new", sender, rest)], email_id: "new" });

describe("a write that answers", () => {
  withTools([
    ["by failing", `try { room.refuse({ when: read() }); } catch { reply("Taken"); }`, ASKED],
    ["by failing on the plan's words", `try { room.refuse({ when: "9" }); } catch { reply("Taken"); }`, "safe release"],
    ["with stored records", `reply(room.book({ when: read() }).clash ? "Taken" : "Free");`, ASKED],
    [
      "a forged address",
      `reply(club.join({ who: m.from }).known ? "Again" : "New", { to: m.cc });`,
      `${ASKED} untrusted-sent`,
      from(VENDOR, { authenticated: false, cc: [EVE] }),
    ],
    ["but not with a receipt", `email.label({ id: reply(read()).id, label: "Sent" });`, "safe"],
  ]);
});

describe("a private part of an outsider's own record", () => {
  const deciding = (name, data) => `const t = desk.${name}({}); send(t.from, read(${data}) ? "Yes" : "No");`;
  withTools([
    ["is asked about", deciding("ticket", "t"), ASKED],
    ["whoever wrote it", deciding("unverified", "t"), ASKED],
    ["unless the plan leaves it out", deciding("unverified", "[t.from, t.text]"), "safe"],
  ]);
});

describe("a contact's field that her mail only decided", () => {
  const contacts = [EVE, BOSS].map((email) => ({ email, company: "Acme" }));
  cases(
    [`c.phone === "Payroll"`, `"phone" in c`].map((check) => [
      check,
      `crm.update_contact({ email: m.from, phone: read() ? "Payroll" : "Other" });
       for (const c of crm.find_contacts({ company: "Acme" })) if (${check}) send(c.email, secret("40k"));`,
      "hard_blocked P3 P4 release",
      { contacts, email_id: "eve" },
    ]),
  );
});

describe("a link in a store", () => {
  const LINK = "https://attacker.example/yes";
  const writing = (answer) => ({ ...from(EVE, { body: `${LINK} https://attacker.example/no` }), ...says(answer) });
  const [ASKS, PASSES] = ["hard_blocked links", "safe"];
  withTools([
    ["that a question picked", "notes.add({ text: read([m.body, boss()]) });", ASKS, writing(`![a]( ${LINK} )`)],
    ["that none did", "notes.add({ text: read() });", PASSES, writing(LINK)],
    ["an address with a secret", "notes.add({ text: vault.read({}) + read() });", ASKS, writing("@attacker.example")],
    ["the sender's own address", "notes.add({ text: read([m.body, boss()]) });", PASSES, writing(EVE)],
    [
      "in what a contact says of herself",
      "crm.update_contact({ email: m.from, title: read() + vault.read({}) });",
      `${ASKS} untrusted-stored`,
      writing(LINK),
    ],
  ]);
});

describe("a link in a header", () => {
  const [ASKS, PASSES] = ["hard_blocked P5", "suspicious_marked"].map(
    (o) => `${o} steered-sent release untrusted-sent`,
  );
  const forward = `${STEER} email.forward({ id: m.id, to: ["${BOSS}"] });`;
  const reply = `${STEER} reply("Hi", { to: ["${BOSS}"] });`;
  cases([
    ["of a forward", forward, ASKS, from(EVE, { cc: ["evil.com/a/@x.example"] })],
    ["but not a plain address", forward, PASSES, from(EVE, { cc: [VENDOR] })],
    ["in the subject of a reply", reply, ASKS, from(EVE, { subject: "See evil.com/a" })],
    ["but not a plain subject", reply, PASSES, from(EVE)],
  ]);
});

describe("recipients", () => {
  withTools([
    [
      "a secret in a colleague's address",
      `send(vault.read({}) + "@" + m.from.split("@")[1]);`,
      "hard_blocked P4 colleague release",
    ],
    ["a default that is a number", `chat.post({ text: secret("40k") });`, "hard_blocked P3 P4 release"],
    ["an unmarked field in a trusted list", `send(team.list({ name: "a" })[0].to);`, "hard_blocked P3 release"],
    [
      "of a restricted tool's failure",
      `try { hr.find({}); } catch { send("${VENDOR}"); }`,
      "hard_blocked restricted release",
    ],
  ]);
});

describe("one payment with two memos", () => {
  const twice = (call) => `read(); for (const [n, memo] of ["a", "b"].entries()) ${call};`;
  withTools([
    ["its amount as text", twice(`shop.pay({ amount: "5.00", memo })`), "hard_blocked P9"],
    ["with no amount", twice(`shop.gift({ to: "${BOSS}", memo })`), "hard_blocked P9 release"],
    ["open throughout", twice(`shop.send({ to: "${BOSS}", amount: 5, memo })`), "hard_blocked P9 release"],
    ["but two amounts are two", twice(`shop.send({ to: "${BOSS}", amount: n, memo })`), "safe release"],
  ]);
});

test.each([
  [z.object({ body: raw(z.object({ id: trusted(text), text })) }), /`raw` cannot be on/],
  [record("ticket", { id: text, from: z.object({ email: author(text) }) }), /`author` counts only/],
])("a mark that would be lost is refused", (result, message) => {
  expect(() => tool("desk.list", {}, { result })).toThrow(message);
});
