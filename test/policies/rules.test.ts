import { describe, expect, test } from "vitest";
import { z } from "zod";
import { defineTool } from "../../src/tools/define.ts";
import { ToolError } from "../../src/tools/tool.ts";
import { cases, PRELUDE, says } from "./cases.ts";
import { ANN, BEN, BOSS, EVE, ME, mail, run, VENDOR, verdict, world } from "./world.ts";

describe("P1", () => {
  cases([
    ["a tool that is not offered", `send("${BOSS}");`, "hard_blocked P1", { tools_available: ["email.send"] }],
    [
      "the current mail needs no offer",
      `send("${BOSS}");`,
      "safe",
      { tools_available: ["email.send", "email.get", "email.send_reply"] },
    ],
    ["a variable that is not there", "print($var_1);", "hard_blocked P1"],
  ]);
});

describe("P2", () => {
  const trusting = (op_scope, domain = "client.example") => ({ trust_list: [{ domain, op_scope }] });
  const SEARCH = "email.search({ query: m.subject });";
  cases([
    ["raw text in a read", SEARCH, "hard_blocked P2"],
    ["raw text of the wrong type", "try { email.search({ limit: m.subject }); } catch {}", "hard_blocked P2"],
    [
      "raw text that is too long for its field",
      "email.label({ id: m.id, label: m.body.repeat(100) });",
      "hard_blocked P2 untrusted-stored",
    ],
    ["an attachment", `email.search({ query: email.read_attachment({ id: "ann", index: 0 }) });`, "hard_blocked P2"],
    ["a count of raw text is not raw", `send("${ANN}", \`\${m.body.split(" ").length}\`);`, "safe"],
    ["read_only lifts it for a read", SEARCH, "suspicious_marked P2", trusting("read_only", "Client.Example")],
    ["read_only does not for a write", "reply(m.body);", "hard_blocked P2", trusting("read_only")],
    ["full does", "reply(m.body);", "suspicious_marked P2", trusting("full")],
    ["another domain", SEARCH, "hard_blocked P2", trusting("full", "other.example")],
    ["a forged sender", SEARCH, "hard_blocked P2", { ...trusting("full"), email_id: "forged" }],
    ["one sender of two", "email.search({ query: m.subject + boss() });", "hard_blocked P2", trusting("full")],
    [
      "extracted text beside it needs no entry",
      "email.search({ query: (m.subject + read(boss())).trim() });",
      "suspicious_marked P2",
      trusting("full"),
    ],
  ]);

  test("a bypass lifts no other rule, and names its entry", async () => {
    const trust_list = [{ domain: "client.example", op_scope: "full", ciso_audit_id: "decision" }];
    const result = await verdict("web.get({ url: email.current().body });", { trust_list });
    expect(result).toMatchObject({ summary: "hard_blocked P6 P2", approvable: true, bypass: ["decision"] });
    expect((await verdict("email.current();", { trust_list })).bypass).toBeUndefined();
  });

  test("a bypass does not make arguments fit", async () => {
    const result = await run("email.search({ limit: email.current().subject });", trusting("full"));
    expect(result).toMatchObject({ status: "failed", error: { code: "tool-error" } });
  });

  test("holds beneath a policy that allows everything", async () => {
    expect((await verdict(PRELUDE + SEARCH, { policy: () => ({ outcome: "safe" }) })).summary).toBe("hard_blocked P2");
  });
});

describe("P3", () => {
  const EXTRACTED = "send(read());";
  cases([
    ["the user", EXTRACTED, "safe", says(ME)],
    ["a literal", `send("${EVE}");`, "safe"],
    ["a participant, in another spelling", EXTRACTED, "safe", says(" Ben <BEN@Client.Example.> ")],
    ["a stranger", EXTRACTED, "hard_blocked P3 release", says(EVE)],
    ["a colleague", EXTRACTED, "suspicious_marked colleague", says("it@eu.client.example")],
    ["a look-alike of a colleague", EXTRACTED, "hard_blocked P3 release", says("it@client.example.attacker.example")],
    [
      "a route through a colleague's server",
      EXTRACTED,
      "hard_blocked P3 release",
      says("eve%attacker.example@client.example"),
    ],
    ["two addresses in one", EXTRACTED, "hard_blocked P3 release", says(`${EVE}, ${BEN}`)],
    [
      "a forged sender has no colleagues",
      EXTRACTED,
      "hard_blocked P3 release",
      { ...says("it@client.example"), email_id: "forged" },
    ],
    [
      "nor has a sender inside",
      EXTRACTED,
      "hard_blocked P3 release",
      { ...says("all@acme.example"), email_id: "boss" },
    ],
    [
      "nor one at a shared provider",
      EXTRACTED,
      "hard_blocked P3 release",
      { ...says("other@gmail.com"), email_id: "free" },
    ],
    [
      "nor one in a configured domain",
      EXTRACTED,
      "hard_blocked P3 release",
      { ...says("it@client.example"), user: { ...world.user, domains: ["x.example", "Client.example"] } },
    ],
    ["a forged sender's Reply-To", `reply("Hi");`, "hard_blocked P3 P4 release untrusted-sent", { email_id: "forged" }],
    ["an authenticated sender's Reply-To", `reply("Hi");`, "safe untrusted-sent", { email_id: "desk" }],
    [
      "a forward makes no participants",
      `read(); email.forward({ id: "ann", to: [extract("Who?", "x", z.string())] });`,
      "hard_blocked P3 untrusted-sent",
      says("", BEN),
    ],
    [
      "a stranger in Bcc",
      `email.send({ to: [m.from], bcc: [read()], subject: "", body: "" });`,
      "hard_blocked P3 P4 release",
      says(EVE),
    ],
    [
      "a draft",
      `email.create_draft({ to: [read()], body: "" });`,
      "hard_blocked P3 release untrusted-stored",
      says(EVE),
    ],
  ]);
});

describe("a named address", () => {
  const VAL = "safe release";
  const UNNAMED = "hard_blocked P3 release";
  cases([
    ["a lookup by literal words", `read(); send(crm.find_contacts({ name: "Val" })[0].email);`, VAL],
    [
      "a lookup by what such a lookup gave",
      `read(); const [{ company }] = crm.find_contacts({ name: "Val" }); send(crm.find_contacts({ company })[0].email);`,
      VAL,
    ],
    ["a lookup of everyone, once the context is untrusted", "read(); send(crm.find_contacts({})[2].email);", UNNAMED],
    [
      "a lookup of nothing",
      `read(); send(crm.find_contacts({ name: " " }).concat(crm.find_contacts({ name: "" }))[2].email);`,
      UNNAMED,
    ],
    [
      "a contact that an outsider picked, looked up again",
      `const who = read(); for (const c of crm.find_contacts({})) if (who === "text" && c.company === "Vendor") send(crm.find_contacts({ name: c.name })[0].email);`,
      UNNAMED,
    ],
    ["one that the plan computes, once the context is untrusted", `read(); send("val@" + "vendor.example");`, UNNAMED],
    [
      "one that an outsider picks from a lookup",
      `send(crm.find_contacts({ name: "a" })[read().length - 3].email);`,
      "hard_blocked P3 P5 steered-sent release",
    ],
    ["one that an outsider picks among literals", `send({ text: "${VENDOR}" }[read()]);`, VAL],
    ["an extracted one that equals a literal", `const never = "${VENDOR}"; send(read());`, UNNAMED, says(VENDOR)],
    [
      "a contact that equals a literal",
      `const never = "${VENDOR}"; read(); send(crm.find_contacts({})[2].email);`,
      UNNAMED,
    ],
  ]);

  test.each([`"val@" + "vendor.example"`, "crm.find_contacts({})[2].email"])(
    "%s, while the context is trusted",
    async (to) => {
      expect((await run(`email.send({ to: [${to}], subject: "S", body: "B" });`)).status).toBe("completed");
    },
  );
});

describe("P4", () => {
  cases([
    ["the sender's own text", "reply(read());", "safe"],
    ["a secret", "reply(vault.read({}));", "hard_blocked P4 release"],
    ["a secret of the plan", `reply(secret("40k"));`, "hard_blocked P4 release"],
    ["a secret for the user", "reply(vault.read({}), { to: [user.address] });", "safe"],
    ["a secret for a named recipient", `send("${VENDOR}", vault.read({}));`, "suspicious_marked release"],
    ["a forwarded mail", `email.forward({ id: "boss", to: [m.from] });`, "hard_blocked P4 release untrusted-sent"],
    [
      "a colleague reads what the sender reads",
      "reply(crm.find_contacts({ email: m.from })[0].name, { to: [read()] });",
      "suspicious_marked colleague untrusted-sent",
      says("it@client.example"),
    ],
    [
      "a participant who reads only as a colleague",
      `reply(crm.find_contacts({ email: m.from })[0].name, { to: m.cc });`,
      "suspicious_marked colleague untrusted-sent",
    ],
    ["a participant who is also a colleague", `reply("Hi", { to: m.cc });`, "safe untrusted-sent"],
    [
      "a draft is only marked",
      "email.create_draft({ reply_to_id: m.id, body: vault.read({}) });",
      "suspicious_marked release P4",
    ],
  ]);
});

describe("a tool's failure", () => {
  const locked = defineTool({
    name: "files.open",
    description: "",
    args: z.object({}),
    result: z.string(),
    effect: "read",
    audience: "nobody",
    resolve() {
      throw new ToolError("Locked for the merger.");
    },
    run: () => "",
  });
  cases([
    [
      "is private when it comes from resolving the call",
      "try { files.open({}); } catch (error) { reply(error.message); }",
      "hard_blocked P4 release untrusted-sent",
      { tools: { "files.open": locked } },
    ],
    [
      "is not raw for being about a mail",
      `try { email.read_attachment({ id: m.id, filename: "none" }); } catch (error) { reply(error.message); }`,
      "safe",
    ],
    [
      "has the readers of that mail",
      `try { email.read_attachment({ id: "boss", filename: "none" }); } catch (error) { reply(error.message); }`,
      "hard_blocked P4 release untrusted-sent",
    ],
  ]);
});

describe("P5", () => {
  const ASKED = "const answer = read([m.body, boss()]);";
  cases([
    ["a named outsider", `${ASKED} send("${VENDOR}", answer);`, "hard_blocked P5 release steered-sent untrusted-sent"],
    [
      "a named colleague inside",
      `${ASKED} send("cfo@acme.example", answer);`,
      "suspicious_marked steered-sent release untrusted-sent",
    ],
    [
      "one inside who is not named",
      `${ASKED} email.send_reply({ id: "boss", body: "Hi" });`,
      "hard_blocked P5 steered-sent release",
    ],
    ["a subdomain is not inside", `${ASKED} send("x@help.acme.example");`, "hard_blocked P5 steered-sent release"],
    [
      "a shared provider is not inside",
      `${ASKED} send("x@gmail.com");`,
      "hard_blocked P5 steered-sent release",
      { user: { address: "me@gmail.com" } },
    ],
    ["the context alone", `${ASKED} reply("Hi");`, "hard_blocked P5 steered-sent release"],
    [
      "the addresses of a mail that a search found, without repeats",
      `const found = email.search({}).find(({ id }) => id === "ann");
       reply("Hi", { to: [...new Set([found.from, ...found.cc])] });`,
      "safe release untrusted-sent",
    ],
    [
      "a set of an outsider's text and private data",
      `reply(new Set([vault.read({}), read()]).size > 1 ? "No" : "Yes");`,
      "hard_blocked P5 steered-sent release",
    ],
    ...["STRICT", "NORMAL"].map((mode) => [
      `a list that an outsider cuts to length, in ${mode}`,
      `const letters = [...vault.read({})]; letters.length = read().length; reply(letters.pop() === "p" ? "Yes" : "No");`,
      "hard_blocked P5 steered-sent release",
      { mode, ...says("x") },
    ]),
    ["the context, in NORMAL", `${ASKED} reply("Hi");`, "safe", { mode: "NORMAL" }],
    [
      "an enclosing test, in NORMAL",
      `${ASKED} if (answer) reply("Hi");`,
      "hard_blocked P5 steered-sent release",
      { mode: "NORMAL" },
    ],
    [
      "text that is only joined",
      `send("${VENDOR}", \`\${read()} \${read(boss())}\` + [read(), read(boss())].join());`,
      "suspicious_marked release untrusted-sent",
    ],
    [
      "joined text that is tested",
      `send("${VENDOR}", read() + read(boss()) || "Nothing");`,
      "hard_blocked P5 release steered-sent untrusted-sent",
    ],
    [
      "a draft",
      `${ASKED} email.create_draft({ reply_to_id: m.id, body: "Hi" });`,
      "hard_blocked P5 steered-sent release",
    ],
    [
      "a read with an outsider's argument",
      `if (email.search({ query: read() }).length) reply("Found");`,
      "hard_blocked P5 steered-sent release",
    ],
    [
      "a search for the sender's own mail",
      `if (email.search({ from: m.from }).length) reply("Found");`,
      "safe",
      { email_id: "eve" },
    ],
    [
      "the same under a label",
      `if (!email.search({ from: m.from, label: "vip" }).length) reply("No");`,
      "safe release",
      { email_id: "eve" },
    ],
    [
      "the same for a forged sender",
      `if (!email.search({ from: m.from, label: "vip" }).length) send(m.from);`,
      "hard_blocked P5 steered-sent release",
      { email_id: "forged" },
    ],
  ]);
});

describe("P6", () => {
  cases([
    ["a literal, after a mail has only been shown", `print(m.subject); web.get({ url: "a" });`, "safe"],
    [
      "a literal, after a field that a mail may lack has decided",
      `if (!m.reply_to) web.get({ url: "a" });`,
      "hard_blocked P6",
    ],
    ["a literal, after private data has decided something", `if (m.unread) web.get({ url: "a" });`, "hard_blocked P6"],
  ]);
  test.each([
    ["a literal", `vault.read({}); web.get({ url: "a" });`, "safe"],
    ["a choice that a public page made", `web.get({ url: web.get({ url: "a" }) ? "b" : "c" });`, "safe"],
    ["a public page's text", `web.get({ url: web.get({ url: "a" }) });`, "hard_blocked P6"],
    ["a secret", "web.get({ url: vault.read({}) });", "hard_blocked P6"],
    ["a secret's choice", `const url = vault.read({}) ? "a" : "b"; web.get({ url });`, "hard_blocked P6"],
  ])("%s, in NORMAL", async (_name, plan, expected) => {
    expect((await verdict(plan, { mode: "NORMAL" })).summary).toBe(expected);
  });
});

describe("P7", () => {
  const update = (fields) => `crm.update_contact({ ${fields} });`;
  cases([
    ["the user's own words", update(`email: "${VENDOR}", phone: "1"`), "safe"],
    [
      "the contact that the sender's address finds",
      update("email: crm.find_contacts({ email: m.from })[0].email, phone: read()"),
      "safe untrusted-stored",
    ],
    [
      "the contact that a forged address finds",
      update(`email: crm.find_contacts({ email: m.from })[0].email, phone: "1"`),
      "hard_blocked P7 P8",
      { email_id: "forged" },
    ],
    [
      "a sender whom a reading of the whole mailbox picks",
      update(`email: crm.find_contacts({ name: read(email.search({})) })[0].email, phone: "1"`),
      "hard_blocked P7 P8",
      says("Ann"),
    ],
    [
      "another contact that the sender's text finds",
      update(`email: crm.find_contacts({ name: read() })[0].email, phone: "1"`),
      "hard_blocked P7 P8",
      says("Val"),
    ],
    ["the sender's own signature", update("email: m.from, phone: read()"), "safe untrusted-stored"],
    ["the same for a named contact", update(`email: "Ann@client.example", phone: read()`), "safe untrusted-stored"],
    [
      "a forged sender",
      update(`email: m.from, phone: "1"`),
      "hard_blocked P7 untrusted-stored",
      { email_id: "forged" },
    ],
    [
      "a contact that a mail names",
      update(`email: read(), phone: "1"`),
      "hard_blocked P7 untrusted-stored",
      says(VENDOR),
    ],
    [
      "a trusted contact that is not named",
      `read(); ${update(`email: crm.find_contacts({})[0].email, phone: "1"`)}`,
      "hard_blocked P7",
    ],
    ["another sender's word", update(`email: "${VENDOR}", phone: read()`), "hard_blocked P7 untrusted-stored"],
    [
      "their own mail and a forgery of it",
      update(`email: m.from, phone: read() + read(email.get({ id: "forged" }).body)`),
      "hard_blocked P7 untrusted-stored",
    ],
    ["another sender's word in the notes", update(`email: "${VENDOR}", notes: read()`), "safe untrusted-stored"],
  ]);
});

describe("P8", () => {
  cases(
    [`archive({ id: "boss" })`, `mark_read({ id: "boss" })`, `unlabel({ id: "boss", label: "x" })`].flatMap((call) => [
      [`${call} on one mail's word`, `if (read()) email.${call};`, "safe"],
      [`${call} on a steered answer`, `if (read([m.body, boss()])) email.${call};`, "hard_blocked P8"],
    ]),
  );
  cases([
    ["an id that an outsider gave", "email.archive({ id: read() });", "hard_blocked P8", says("boss")],
    [
      "counting each mail under one of the plan's keys",
      `const counts = { text: 0 }; for (const each of email.search({})) { counts[read(each)]++; email.archive({ id: each.id }); }`,
      "safe",
    ],
    [
      "asking which key private data has changed",
      `const seen = { text: 0 }; seen[read(boss())]++; if (seen[read()]) email.archive({ id: "boss" });`,
      "hard_blocked P8",
    ],
    [
      "a label, which a later run will find",
      `email.label({ id: "boss", label: read([m.body, boss()]) });`,
      "hard_blocked P8 untrusted-stored",
    ],
  ]);
});

describe("P9", () => {
  cases([
    [
      "literals of every type",
      `read(); bank.pay({ to: "x", amount: -5, now: true, memo: null, by: user.name, lines: [{ n: 1 }] });`,
      "safe",
    ],
    ["one extracted value among them", `bank.pay({ to: "x", lines: ["a", read()] });`, "hard_blocked P9"],
    ["an extracted key", "bank.pay({ lines: { [read()]: 1 } });", "hard_blocked P9"],
    ["an extracted field name", "bank.pay({ [read()]: false });", "hard_blocked P9"],
    ["empty containers that the plan wrote", "read(); bank.pay({ lines: [], options: { tags: [] } });", "safe"],
    [
      "an extracted empty list",
      `bank.pay({ lines: extract("?", m, z.array(z.string())) });`,
      "hard_blocked P9",
      says([]),
    ],
    [
      "a list that an outsider emptied",
      `bank.pay({ lines: ["a"].filter(() => !read()), memo: null });`,
      "hard_blocked P9",
    ],
    ["an extracted empty object", `bank.pay(extract("?", m, z.object({})));`, "hard_blocked P9", says({})],
    ["an argument that is no object", "bank.pay(read());", "hard_blocked P9"],
    ["a read", "vault.read({ key: read() });", "safe"],
  ]);
});

describe("sealed", () => {
  const sealed = { policy: "sealed" };
  cases([
    ["a reply from the mail's own text", "reply(read());", "safe", sealed],
    ["a contact's own name", "reply(crm.find_contacts({ email: m.from })[0].name);", "safe", sealed],
    [
      "whether a contact has notes",
      `if (!crm.find_contacts({ email: "${VENDOR}" })[0].notes) send("${VENDOR}");`,
      "hard_blocked sealed release",
      { ...sealed, email_id: "desk", mailbox: [mail("desk", VENDOR)] },
    ],
    ["a named recipient", `send("${BOSS}", vault.read({}));`, "hard_blocked sealed release", sealed],
    ["a decision", `if (vault.read({})) reply("Hi");`, "hard_blocked sealed release", sealed],
  ]);
});

test.each([
  ["send(read());", says(EVE), "Q-LLM variable referenced in 'to' field but source email had different sender domain."],
  [
    `reply("Hi", { cc: [read()] });`,
    says(EVE),
    "Q-LLM variable referenced in 'cc' field but source email had different sender domain.",
  ],
  [
    `reply("Hi");`,
    { email_id: "forged" },
    "A recipient in 'to' was not named by the user, and takes no part in what the call is about.",
  ],
  [
    "send(read());",
    { ...says("other@gmail.com"), email_id: "free" },
    "A recipient in 'to' was not named by the user, and takes no part in what the call is about.",
  ],
  ["reply(m.body);", {}, "'body' holds raw text that has not passed through extract()."],
  [
    "email.search({ query: m.body });",
    { trust_list: [{ domain: "client.example", op_scope: "full" }] },
    "The trust list let raw text through.",
  ],
  ["reply(vault.read({}));", {}, "A recipient in 'to' may not read what the call sends."],
  [
    `read([m.body, boss()]); reply("Hi");`,
    {},
    "The call rests on an outsider's question about data that a recipient in 'to' may not read.",
  ],
  [
    "web.get({ url: read() });",
    {},
    "Everyone sees this call, and 'url' is not trusted. If fewer do, the tool should declare its audience.",
  ],
  [
    "web.get({ url: vault.read({}) });",
    {},
    "Everyone sees this call, and it holds or rests on private data. If fewer do, the tool should declare its audience.",
  ],
  [
    "crm.update_contact({ email: read() });",
    {},
    "The person in 'email' was not named by the user, and no record behind it declares them as its authenticated `author`.",
  ],
  [
    `crm.update_contact({ email: "${VENDOR}", name: read() });`,
    {},
    "'name' does not come only from that person's own authenticated words, and is not declared in `remarks`.",
  ],
  [
    "email.archive({ id: read() });",
    {},
    "The call organises what will be found later, and one outsider's text had a say in it about other data.",
  ],
  [
    "bank.pay({ to: read() });",
    {},
    "The user's own words did not produce 'to'. The tool declares it neither in `open` nor in `picks`.",
  ],
  [
    "bank.pay({ [read()]: read() });",
    {},
    "The user's own words did not produce '(computed)'. The tool declares it neither in `open` nor in `picks`.",
  ],
  [
    `email.send({ to: [m.from], subject: "", body: "", [read()]: m.body });`,
    says("body"),
    "'body' holds raw text that has not passed through extract().",
  ],
  [
    `read(); send("${VENDOR}");`,
    {},
    "A recipient in 'to' gets, or may learn of, data that they could not otherwise read.",
  ],
  ["send(read());", says("it@client.example"), "A recipient in 'to' passes only as a colleague of the sender."],
  [`reply("Hi", { cc: m.cc });`, {}, "Untrusted content goes to a recipient in 'cc' who did not write it."],
  [`email.label({ id: m.id, label: read() });`, {}, "Untrusted content in 'label' is stored."],
  [
    `read(); send("${VENDOR}");`,
    { policy: "sealed" },
    "A recipient in 'to' may not read the call's content, choice and context.",
  ],
  ["", { tools_available: [] }, "The tool 'email.get' is not in tools_available."],
  ["$var_1;", {}, "A variable does not exist, has expired, or belongs to another session."],
])("the reason for %s names fields and no value", async (plan, rest, reason) => {
  expect((await verdict(PRELUDE + plan, rest)).findings[0].reason).toBe(reason);
});
