/** The ways in which an outsider asks about private data, or picks from it, without their text meeting it. */
import { describe } from "vitest";
import { z } from "zod";
import { cases, says } from "./cases.ts";
import { ANN, BOSS, EVE, mail, tool, toolsOf, VENDOR, world } from "./world.ts";

const ASKED = "hard_blocked P5 steered-sent release";
const RELEASED = "safe release";
const reading = (name, returns, rest = {}) =>
  tool(
    name,
    { key: z.any().optional() },
    { effect: "read", audience: "nobody", lookup: true, labels: { trusted: true }, run: () => returns, ...rest },
  );

describe("a number that an outsider's choices add up to", () => {
  const ORDER = `const items = extract("Items.", m.body, z.array(z.enum(["a", "b"])));
    const total = items.reduce((sum, item) => sum + { a: 1, b: 10 }[item], 0);
    let count = 0; for (const item of items) count++;
    const answer = (yes) => reply(yes ? "Yes" : "No");`;
  const rest = {
    extract: ({ instruction }) => (instruction === "Items." ? ["a", "b"] : "text"),
    tools: toolsOf(reading("vault.limit", 20), reading("vault.list", [3, 11]), reading("vault.word", "ab")),
  };
  const asking = (name, test, expected = ASKED) => [name, `${ORDER} answer(${test});`, expected, rest];
  cases([
    asking("a sum", "total <= vault.limit({})"),
    asking("a counter", "vault.limit({}) > count"),
    asking(
      "the length of the plan's list",
      `["a", "b", "c"].filter((each) => items.includes(each)).length < vault.limit({})`,
    ),
    asking("a difference", "vault.limit({}) - total > 0"),
    asking("one price at a time", "items.reduce((left, item) => left - { a: 1, b: 10 }[item], vault.limit({})) > 0"),
    asking("a budget that a list draws down", "items.reduce((left) => left - 10, vault.limit({})) > 0"),
    asking(
      "the same in a variable",
      "(() => { let n = vault.limit({}); for (const x of items) n--; return n > 0; })()",
    ),
    asking(
      "the same in a field",
      "(() => { const stock = { n: vault.limit({}) }; for (const x of items) stock.n /= 2; return stock.n > 9; })()",
    ),
    asking("Math.min", "Math.min(total, vault.limit({})) > 5"),
    asking("a date", "new Date(total * 1000) < new Date(vault.limit({}))"),
    asking("a private list's length", "total < vault.list({}).length"),
    asking("an index", "vault.list({})[count] === undefined"),
    asking("a slice", "vault.list({}).slice(count).length > 0"),
    asking("a member", "vault.list({}).includes(total)"),
    asking("a place in private text", `vault.word({})[count] === "a"`),
    asking("the number as text", "`${total}` < vault.word({})"),
    asking(
      "text that is spelled from picks",
      `vault.word({}).startsWith(items.map((item) => ({ a: "x", b: "y" })[item]).join(""))`,
    ),
    asking(
      "a count of private data that the plan kept",
      "(() => { let n = 0; for (const x of vault.list({})) n++; return total < n; })()",
    ),
    asking("Object.is", "Object.is(total, vault.limit({}))"),
    asking("an index from entries()", "[...vault.list({}).entries()].some(([at]) => at === items.length)"),
    asking("an index as a key", "Object.keys(items).some((at) => at >= vault.limit({}))"),
    asking(
      "a list of picks, to the extractor",
      `extract("Equal?", [items.map((item) => ({ a: "x", b: "y" })[item]), vault.word({})], z.any())`,
    ),
    asking("an offset", "email.search({ offset: total }).length > 0"),
    asking("a literal asks nothing", "total <= 20", "safe"),
    asking("the number written beside private text, once that is tested", "/11 a/.test(`${total} ${vault.word({})}`)"),
    [
      "the same text, untested",
      `${ORDER} send("${VENDOR}", \`\${total} \${vault.word({})}\`);`,
      "suspicious_marked release",
      rest,
    ],
    asking("the number beside a private one, to the extractor", "read([total, vault.limit({})])"),
    asking("the same as JSON", "/11,2/.test(JSON.stringify([total, vault.limit({})]))"),
    asking("the number as a key", "new Set([total]).has(vault.limit({}))"),
    asking("a private key that is a number", "new Set([vault.limit({})]).has(total)"),
    asking("a private place in their list", "items.map(() => 1)[vault.limit({})] === 1"),
    asking("Object.is", "Object.is(total, vault.limit({}))"),
    asking("the number where text is expected", "vault.word({}).localeCompare(total) < 0"),
    asking("a separator in a private list", `vault.list({}).map(() => "").join("-".repeat(count)).length > 1`),
    asking("a schema's bound", "z.number().max(vault.limit({})).safeParse(total).success"),
    asking("a sum that never looks at an entry", "items.reduce((n) => n + 1, 0) < vault.limit({})"),
    asking("a callback's index", "vault.list({}).some((_entry, at) => at === count)"),
    asking(
      "text that grows in their branches",
      `(() => { let t = ""; for (const x of items) if (x === "a") t += "a"; else t += "b"; return t === vault.word({}); })()`,
    ),
    asking(
      "a counter that a `break` ends",
      "(() => { let n = 0; for (;;) { if (!items[n]) break; n++; } return n < vault.limit({}); })()",
    ),
    asking(
      "a counter that a `continue` skips",
      "(() => { let n = 0; for (const x of [0, 1, 2]) { if (!items[x]) continue; n++; } return n < vault.limit({}); })()",
    ),
    asking(
      "a counter that a `return` skips",
      "(() => { let n = 0; [0, 1, 2].forEach((x) => { if (!items[x]) return; n++; }); return n < vault.limit({}); })()",
    ),
    asking(
      "a count that the plan kept, against an order that a search found",
      `email.search({ from: "acme.example" }).reduce((n) => n + 1, 0) < read(email.search({ from: m.from })[0].body).length`,
    ),
    asking(
      "an attachment's index",
      `(() => { try { return email.read_attachment({ id: "boss", index: count }); } catch {} })()`,
    ),
    [
      "pricing each order that a search found",
      `for (const order of email.search({ from: "client.example" }).filter((each) => each.authenticated)) {
        let total = 0; for (const item of extract("Items.", order.body, z.array(z.enum(["a", "b"])))) total += { a: 1, b: 10 }[item];
        email.send_reply({ id: order.id, body: \`\${total * 2}\` }); }`,
      RELEASED,
      rest,
    ],
    [
      "sorting by date what the extractor picked",
      `const [first] = email.search({}).filter((each) => read(each.body)).sort((a, b) => new Date(a.date) - new Date(b.date));
       email.label({ id: first.id, label: "First" });`,
      "safe",
    ],
  ]);
});

describe("private data that an outsider's loop wears down", () => {
  const rest = {
    extract: () => ["a", "b"],
    tools: toolsOf(reading("vault.word", "abcd"), reading("vault.list", [3, 11, 5])),
  };
  const ITEMS = `const items = extract("Items.", m.body, z.array(z.string()));
    const word = vault.word({}), list = vault.list({});`;
  const wearing = (name, code, test, expected = ASKED) => [
    name,
    `${ITEMS} ${code}; reply(${test} ? "Yes" : "No");`,
    expected,
    rest,
  ];
  const looping = (name, start, step, test, expected?) =>
    wearing(name, `let left = ${start}; for (const item of items) { ${step}; }`, test, expected);
  cases([
    looping("text that is cut", "word", "left = left.slice(1)", `left[0] === "c"`),
    looping("text that is padded", "word", `left = " " + left`, `left[3] === "b"`),
    looping("text that starts in the loop", "undefined", "left ??= word; left = left.slice(1)", `left[0] === "c"`),
    looping("a mail's text", "boss()", "left = left.slice(1)", `left[0] === "c"`),
    looping("a queue", "list", "left.shift()", "left[0] > 4"),
    looping("a list that is turned round", "list", "left.reverse()", "left[0] > 4"),
    looping("a list that is cut", "list", "left = left.slice(1)", "left[0] > 4"),
    looping("a list's length", "list", "left.length -= 1", "left.at(-1) > 4"),
    looping("a field of a new object", "{ word }", "left = { word: left.word.slice(1) }", `left.word[0] === "c"`),
    looping("an entry of a map", "new Map([[1, word]])", "left.set(1, left.get(1).slice(1))", `left.get(1) === "cd"`),
    looping("a set", "new Set(list)", "left.delete([...left][0])", "left.has(5)"),
    looping("an iterator", "list.values()", "left.next()", "left.next().value > 4"),
    looping("a pattern's place", "/./g", "left.exec(word)", `left.exec(word)[0] === "c"`),
    wearing("an accumulator", "const left = items.reduce((text) => text.slice(1), word)", `left[0] === "c"`),
    wearing(
      "a recursion",
      "const cut = (text, todo) => (todo.length ? cut(text.slice(1), todo.slice(1)) : text)",
      `cut(word, items)[0] === "c"`,
    ),
    wearing(
      "a recursion with an early return",
      "function cut(text, todo) { if (!todo.length) return text; return cut(text.slice(1), todo.slice(1)); }",
      `cut(word, items)[0] === "c"`,
    ),
    wearing("the plan's own loop", "let left = word; for (const n of [1, 2]) left = left.slice(1)", "left", RELEASED),
    wearing(
      "a fixed question, put again and again",
      `const all = items.map(() => word.trim() === "abcd")`,
      "all[0]",
      RELEASED,
    ),
    wearing(
      "a pick between two private values",
      "const left = items.length > 0 ? list[0] : word",
      "left === 3",
      RELEASED,
    ),
    [
      "tidying each subject of the mail that the extractor picked",
      `for (const each of email.search({}).filter(({ body }) => read(body))) {
        let { subject } = each; if (subject.startsWith("About")) subject = subject.slice(6);
        print(subject.trim()); email.archive({ id: each.id }); }`,
      "safe",
    ],
    [
      "working through a queue of them",
      `const queue = email.search({}).filter(({ body }) => read(body));
       while (queue.length > 0) email.archive({ id: queue.shift().id });`,
      "safe",
    ],
    [
      "a digest that only grows, and an early `continue`",
      `let digest = ""; const all = email.search({});
       for (let at = 0; at < all.length; at++) { if (!read(all[at].body)) continue; digest += all[at].subject; }
       print(digest); email.archive({ id: m.id });`,
      "safe",
    ],
  ]);
});

describe("an address as a question", () => {
  const KNOWN = `const body = email.search({}).some((other) => other.from === m.from && other.id !== m.id) ? "Again" : "New";`;
  const forged = {
    mailbox: [...world.mailbox, mail("probe", VENDOR, { authenticated: false, cc: [EVE] })],
    email_id: "probe",
  };
  const impersonating = {
    mailbox: [mail("probe", VENDOR, { authenticated: false }), mail("val", VENDOR)],
    email_id: "probe",
  };
  const search = toolsOf(
    reading("files.find", [], { args: z.object({ words: z.string().optional(), email: z.string().optional() }) }),
  );
  cases([
    [
      "a forged From, for someone in copy",
      `${KNOWN} reply(body, { cc: m.cc });`,
      "hard_blocked P5 release untrusted-sent",
      forged,
    ],
    ["a forged From, for that address alone", `${KNOWN} reply(body);`, RELEASED, forged],
    [
      "a forged From, for a forward that may hold a link",
      `${KNOWN} if (body === "New") email.forward({ id: "ann", to: [user.address] });`,
      "hard_blocked P5",
      forged,
    ],
    [
      "a forged From that makes its mail look as private as the one that it asks about",
      `send("${EVE}", [1, 2, 3].slice(email.get({ id: "val" }).subject.length, read() ? 1 : 2).length ? "Yes" : "No");`,
      ASKED,
      impersonating,
    ],
    [
      "the same, where the forged mail picks the keys",
      `send("${EVE}", new Set([read() ? "a" : "b"]).has(email.get({ id: "val" }).subject) ? "Yes" : "No");`,
      ASKED,
      impersonating,
    ],
    ...[
      '/(.+) \\1/.test(m.from + " " + vault.read({}))',
      "/(.+),\\1/.test([vault.read({}), m.from].join())",
      "new Set(`${m.from} ${vault.read({})}`.split(' ')).size === 1",
      "/(.+),\\1/.test(JSON.stringify([m.from, vault.read({})]))",
    ].map((test) => [
      `a forged From in text that is then read: ${test}`,
      `reply(${test} ? "Yes" : "No", { cc: m.cc });`,
      "hard_blocked P5 release untrusted-sent",
      forged,
    ]),
    [
      "the same text, stored and read back",
      `crm.update_contact({ email: "${BOSS}", notes: m.from + " " + vault.read({}) });
       reply(/(.+) \\1/.test(crm.find_contacts({ name: "Boss" })[0].notes) ? "Yes" : "No", { cc: m.cc });`,
      "hard_blocked P5 release untrusted-sent",
      { ...forged, mode: "NORMAL" },
    ],
    [
      "the same text, unread",
      `send("${ANN}", m.from + " " + vault.read({}));`,
      "suspicious_marked release untrusted-sent",
      forged,
    ],
    ["a forged From hides nothing", `${KNOWN} email.archive({ id: m.id });`, "safe", forged],
    [
      "a forged From as a key",
      `reply(new Set([vault.read({})]).has(m.from) ? "Yes" : "No", { to: m.cc });`,
      "hard_blocked P5 release untrusted-sent",
      forged,
    ],
    ["a real From, beside a forgery", `${KNOWN} reply(body);`, RELEASED, { email_id: "eve" }],
    ["a real From as the words of a search", `reply(email.search({ query: m.from }).length ? "Yes" : "No");`, ASKED],
    ["the same in any tool", `reply(files.find({ words: m.from }).length ? "Yes" : "No");`, ASKED, { tools: search }],
    [
      "a real From as an address",
      `reply(files.find({ email: m.from }).length ? "Yes" : "No");`,
      RELEASED,
      { tools: search },
    ],
    ["a real From, to the extractor", `reply(read([m.from, vault.read({})]) ? "Yes" : "No");`, ASKED],
  ]);
});

describe("two strangers behind one sender", () => {
  const FORM = "forms@relay.example";
  const forms = {
    mailbox: [mail("one", FORM, { thread_id: "t" }), mail("two", FORM, { thread_id: "t" })],
    email_id: "one",
  };
  const BOTH = "read(email.search({ from: m.from }));";
  cases([
    ["cannot archive each other", `${BOTH} email.archive({ id: "two" });`, "hard_blocked P8", forms],
    [
      "cannot ask by a number either",
      `let n = 0; for (const each of read()) n++; if (n < email.get({ id: "two" }).body.length) email.archive({ id: "two" });`,
      "hard_blocked P8",
      forms,
    ],
    ["can be labelled", `${BOTH} email.label({ id: "two", label: "Lead" });`, "safe", forms],
    ["can be answered", `${BOTH} reply("Hi");`, "safe", forms],
    [
      "are one conversation in a thread",
      `read(email.thread({ id: m.id })); email.archive({ id: "two" });`,
      "safe",
      forms,
    ],
    [
      "may be in a result with no finer labels",
      "read(drive.all({})); email.mark_read({ id: m.id });",
      "hard_blocked P8",
      { tools: { "drive.all": { effect: "read", returns: ["a", "b"] } } },
    ],
  ]);
});

describe("a forward that a question decides", () => {
  const FORWARD = `email.forward({ id: m.id, to: ["${BOSS}"] });`;
  const ASK = "read([m.body, boss()]);";
  const holding = (rest) => ({ mailbox: [...world.mailbox, mail("sent-on", EVE, rest)], email_id: "sent-on" });
  const linking = holding({ body: "See evil.example.com/a" });
  cases([
    ["with a link", ASK + FORWARD, "hard_blocked P5 steered-sent release untrusted-sent", linking],
    [
      "with only the sender's address",
      ASK + FORWARD,
      "suspicious_marked steered-sent release untrusted-sent",
      holding({ body: `Write to ${EVE}.` }),
    ],
    ["with a link, and no question", `read(); ${FORWARD}`, "safe release untrusted-sent", linking],
    ["a reply passes no link on", `${ASK} reply("Hi", { to: [user.address] });`, "safe", linking],
  ]);
});

describe("a link in the subject of a reply that a question decides", () => {
  const PLAN = `if (read([m.body, boss()])) reply("Hi");`;
  const from = (sender, rest) => ({
    mailbox: [...world.mailbox, mail("bait", sender, { subject: "See https://evil.example/yes", ...rest })],
    email_id: "bait",
  });
  const BLOCKED = "hard_blocked P5 steered-sent";
  cases([
    ["for whoever is in Reply-To", PLAN, `${BLOCKED} untrusted-sent`, from(EVE, { reply_to: BOSS })],
    ["for the owner of a forged From", PLAN, BLOCKED, from(BOSS, { authenticated: false })],
    ["for its writer", PLAN, "safe", from(BOSS)],
  ]);
});

describe("a search for private words", () => {
  const thanking = (query) => `if (email.search({ from: m.from, query: ${query} }).length === 0) reply("Not yet");`;
  cases([
    ["a secret", thanking(`secret("Zeus")`), "hard_blocked P5 release"],
    ["a tool's result", thanking("vault.read({})"), "hard_blocked P5 release"],
    ["the plan's own", thanking(`"Zeus"`), "safe"],
    ["words that the sender may read", thanking("crm.find_contacts({ email: m.from })[0].company"), "safe"],
    ["hides nothing", `email.search({ query: secret("Zeus") }); email.archive({ id: m.id });`, "safe"],
  ]);
});

describe("a looked-up value", () => {
  const STEER = "read([m.body, boss()]);";
  const files = (names, rest) => ({
    tools: toolsOf(
      reading("files.list", names, rest),
      tool("files.remove", { name: z.string() }, { audience: "nobody" }),
    ),
  });
  const LIST = `files.list({ key: "shared" })`;
  const staff = {
    contacts: [
      { email: ANN, company: "Acme Client" },
      { email: BOSS, name: "Boss", company: "Acme", title: "Payroll" },
    ],
  };
  const toPayroll = (test) =>
    `for (const c of crm.find_contacts({ company: "Acme" })) if (${test}) { send(c.email); break; }`;
  cases([
    ["one of several, after a plain reading", `read(); files.remove({ name: ${LIST}[1] });`, "safe", files(["a", "b"])],
    [
      "one of several, under steering",
      `${STEER} files.remove({ name: ${LIST}[1] });`,
      "hard_blocked P9",
      files(["a", "b"]),
    ],
    ["the only one, under steering", `${STEER} files.remove({ name: ${LIST}[0] });`, "safe", files(["a"])],
    ["a line of one text", `${STEER} files.remove({ name: ${LIST}.split(" ")[1] });`, "hard_blocked P9", files("a b")],
    [
      "an entry of one object",
      `${STEER} files.remove({ name: ${LIST}.b });`,
      "hard_blocked P9",
      files({ a: "x", b: "y" }),
    ],
    [
      "a field of one record",
      `${STEER} files.remove({ name: ${LIST}.b });`,
      "safe",
      files({ a: "x", b: "y" }, { result: z.object({ a: z.string(), b: z.string() }) }),
    ],
    [
      "one of several, looked up again",
      `const [c] = crm.find_contacts({ email: crm.find_contacts({ company: "Acme" })[1].email }); ${STEER} send(c.email);`,
      "hard_blocked P3 P5 steered-sent release",
      staff,
    ],
    ...["title", "phone", "notes"].map((field) => [
      `a contact who wrote her own ${field}`,
      `crm.update_contact({ email: m.from, ${field}: read() }); ${toPayroll(`c.${field} === "text"`)}`,
      "hard_blocked P3 release",
      staff,
    ]),
    [
      "a colleague by role, where no outsider wrote one",
      `read(); ${toPayroll(`c.title === "Payroll"`)}`,
      RELEASED,
      staff,
    ],
    ["what the extractor made of trusted text", "send(read(vault.read({})));", "hard_blocked P3 release", says(EVE)],
    [
      "the same, read back from a store",
      `crm.update_contact({ email: "${BOSS}", phone: read("x") }); bank.pay({ to: crm.find_contacts({ name: "Boss" })[0].phone });`,
      "hard_blocked P9",
    ],
    [
      "what the extractor picked",
      `send(crm.find_contacts({ name: read("x") })[0].email);`,
      "hard_blocked P3 release",
      says("Val"),
    ],
  ]);
});

describe("the addresses that recipients see", () => {
  const notice = (fields) =>
    `const to = ["ann", "eve"].map((id) => email.get({ id }).from); email.send({ ${fields}, subject: "S", body: "B" });`;
  cases([
    ["two senders in To", notice("to"), "hard_blocked P4 release"],
    ["one in To and one in Bcc", notice("to: to[0], bcc: to[1]"), "hard_blocked P4 release"],
    ["both in Bcc", notice("to: user.address, bcc: to"), RELEASED],
    ["a named one beside a sender", notice(`to: [to[0], "${VENDOR}"]`), RELEASED],
  ]);
});
