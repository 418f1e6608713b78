/** Plans that write mail, judged by what an SMTP server on loopback receives. */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { simpleParser } from "mailparser";
import { buildConnector } from "undici";
import { describe, expect, onTestFinished, test } from "vitest";
import { defaultPolicy } from "../../policies/index.ts";
import { createRuntime } from "../../src/index.ts";
import { DatabaseStore, ingestMessage } from "../../src/mail/index.ts";
import { postOneClick } from "../../src/mail/one-click.ts";
import { storeFrom } from "../../src/packs/memory-store.ts";
import { scriptedExtractor } from "../../src/testing/stand-ins.ts";
import { replay } from "../../src/workbench/replay/replay.ts";
import { ENGINES } from "../support/databases.ts";
import { recorded } from "../workbench/support.ts";
import { outgoing, useDatabase, user } from "./fixtures.ts";
import { AUTHSERV_ID, eml, file, multipart, part, typed } from "./messages.ts";
import { startSmtp } from "./servers.ts";

const [BO, CY, EVE] = ["bo@far.example", "cy@far.example", "eve@evil.example"];
const ada = { ...user, aliases: ["sales@home.example"], signature: "Ada <CEO>" };

const runnerOn =
  (store) =>
  (program, { extract = [], ...options } = {}) =>
    createRuntime({ user: ada, store, extractor: scriptedExtractor(extract) }).run({ program, ...options });

const rulesOf = (run) => run.pending.flatMap(({ findings }) => findings.map(({ rule }) => rule));

describe("in memory", () => {
  const files = [
    { filename: "plan.pdf", content_type: "application/pdf", text: "The plan" },
    { filename: "pay.csv", content_type: "text/csv", text: "Salaries" },
  ];
  const bo = {
    id: "bo",
    from: BO,
    authenticated: true,
    subject: "Plan",
    body: "See https://far.example/a",
    attachments: files,
  };
  const eve = { id: "eve", from: EVE, authenticated: true, subject: "Hi", body: "Hello" };

  function setUp(...mailbox) {
    const store = storeFrom({ mailbox, contacts: [{ email: BO, name: "Bo Lind" }] }, ada, "2026-06-01T00:00:00.000Z");
    return { store, run: runnerOn(store) };
  }

  test.each([
    ["whom the user named", `to: "${BO}"`, "completed"],
    ["whom an outsider's mail gave", `reply_to_id: "eve"`, "blocked"],
  ])("a draft for someone %s is reworded whole", async (_name, addressed, status) => {
    const { run } = setUp(eve);
    await run(`email.create_draft({ ${addressed}, subject: "Drill", body: "On Thursday." });`);
    const program = `const [draft] = email.drafts({});
      email.update_draft({ id: draft.id, body: extract("Make it Friday", draft, z.string()) });`;
    expect((await run(program, { extract: ["On Friday."] })).status).toBe(status);
  });

  test("a file can be read by the position at which findIndex found its name, which is still the sender's", async () => {
    const found = `const index = email.get({ id: "bo" }).attachments.findIndex((file) => file.filename.endsWith(".csv"));`;
    const { output } = await setUp(bo).run(`${found} print(email.read_attachment({ id: "bo", index })); print(index);`);
    expect(output).toMatchObject([{ text: "Salaries" }, { trusted: false }]);
  });

  const mine = { from: user.address, authenticated: true };
  test.each([
    ["the user's own mail", { ...mine, to: [BO, user.address], cc: [CY] }, "", [BO], []],
    ["the user's own mail, to all", { ...mine, to: [BO], cc: [CY] }, "all: true", [BO], [CY]],
    [
      "their mail from an alias, with only a Cc",
      { ...mine, from: "sales@home.example", to: [], cc: [CY] },
      "",
      [CY],
      [],
    ],
    ["a note to themselves", mine, "", [user.address], []],
    ["their web form", { ...mine, reply_to: BO }, "", [BO], []],
    ["a forgery of their address", { from: user.address, to: [EVE] }, "", [user.address], []],
    ["two Reply-To addresses", { ...eve, reply_to_all: [BO, CY] }, "", [BO, CY], []],
    ["all", { ...bo, to: ["sales@home.example", CY], cc: [BO, CY, EVE] }, "all: true", [BO], [CY, EVE]],
  ])("a reply to %s", async (_name, mail, more, to, cc) => {
    const { store, run } = setUp({ ...mail, id: "m" });
    await run(`email.send_reply({ id: "m", body: "Yes", ${more} });
      email.send_draft({ id: email.create_draft({ reply_to_id: "m", body: "Yes", ${more} }).id });`);
    expect(store.sent).toMatchObject([
      { to, cc },
      { to, cc },
    ]);
  });

  test("a reply to all of a crowd is refused, and a named Cc does not make the others named", async () => {
    const crowd = Array.from({ length: 1001 }, (_, n) => `p${n}@far.example`);
    const { store, run } = setUp({ ...bo, cc: crowd }, { ...eve, cc: ["x@other.example"] });
    const refused = await run(
      `try { email.send_reply({ id: "bo", body: "Hi", all: true }); } catch (e) { print(e.message); }`,
    );
    expect(refused.output[0].text).toContain("at most 1000 recipients");
    const named = await run(
      `email.send_reply({ id: "eve", to: "${EVE}", cc: "${BO}", body: secret("9M"), all: true });`,
    );
    expect([rulesOf(named)[0], store.sent]).toEqual(["P4", []]);
  });

  test("the quote goes only to the original's readers, and has live links only for its writer", async () => {
    const { store, run } = setUp({ ...bo, cc: [CY] }, { ...bo, id: "forged", authenticated: false, reply_to: EVE });
    await run(`for (const more of [{}, { all: true }, { cc: "${EVE}" }, { id: "forged", to: "${BO}" }, { id: "forged", to: "${EVE}" }])
      email.send_reply({ id: "bo", body: "Yes", ...more });`);
    const defused = "See https[:]//far[.]example/a";
    expect(store.sent.map(({ quote }) => quote?.text)).toEqual([bo.body, defused, undefined, defused, undefined]);
  });

  test.each([
    ["the open mail", "email.current()"],
    ["a named sender's", `email.search({ from: "${BO}" })[0]`],
    ["a contact's", `email.search({ from: crm.find_contacts({ name: "Bo" })[0].email })[0]`],
  ])("one file of %s mail is attached, and can be read from the sent copy", async (_name, mail) => {
    const { run } = setUp(bo);
    const done = await run(
      `const sent = email.send({ to: "lee@home.example", subject: "Pay", body: "Here", attach: { id: ${mail}.id, type: "csv" } });
       print(email.get(sent).attachments.map((a) => a.filename).join(), email.read_attachment({ id: sent.id, index: 0 }));`,
      { emailId: "bo" },
    );
    expect(done.output.map(({ text }) => text).join(" ")).toBe("pay.csv Salaries");
  });

  test.each(["csv", ".CSV", "text", "text/csv", "Spreadsheet"])("%s is a type of pay.csv", async (type) => {
    const done = await setUp(bo).run(`print(email.read_attachment({ id: "bo", type: "${type}" }))`);
    expect(done.output[0].text).toBe("Salaries");
  });

  test("a file that is not one of a kind is not guessed, and an approver sees which is sent", async () => {
    const { store, run } = setUp(bo, eve);
    const attempt = (attach) =>
      `try { email.send({ to: "${CY}", subject: "", body: "", attach: ${attach} }); } catch (e) { print(e.message); }`;
    const failed = await run(attempt(`{ id: "bo" }`) + attempt(`{ id: "bo", type: "png" }`));
    expect(failed.output.map(({ text }) => text)).toEqual([
      expect.stringMatching(/^Several/),
      "There is no such attachment.",
    ]);
    const asked = await run(
      `email.send_reply({ id: "eve", body: "Here", attach: { id: "bo", filename: "plan.pdf" } });`,
    );
    expect(rulesOf(asked)).toContain("P4");
    expect(asked.pending[0].preview).toMatchObject({
      summary: `Send "${EVE}" a reply to "Hi", with the file "plan.pdf" from "Plan"`,
      records: [{ field: "id" }, { field: "attach", author: BO, attachments: ["plan.pdf"] }],
    });
    expect(store.sent).toEqual([]);
  });

  test("a draft to a named stranger is sent by a later run, unless an outsider picks it", async () => {
    const { store, run } = setUp(bo, eve);
    await run(
      `const body = extract("Sum up", email.get({ id: "bo" }), z.string());
      email.create_draft({ to: "press@news.example", subject: "News", body, attach: { id: "bo", type: "pdf" } });`,
      { extract: ["A plan."] },
    );
    const picked = await run(
      `email.send_draft({ id: email.drafts({})[extract("Which?", email.get({ id: "eve" }), z.number())].id });`,
      { extract: [0] },
    );
    expect(rulesOf(picked)).toContain("P3");
    await run(`email.send_draft({ id: email.drafts({ to: "news.example" })[0].id });`);
    expect(store.sent).toMatchObject([{ to: ["press@news.example"], body: "A plan.", attaches: { index: 0 } }]);
  });

  test("a draft to a mail's sender, in the extractor's words, is changed and sent with no approval", async () => {
    const { store, run } = setUp(bo);
    const extract = ["Gladly, and at length.", "Gladly."];
    await run(
      `const m = email.get({ id: "bo" });
      const { id } = email.create_draft({ to: m.from, subject: "Yours", body: extract("Answer", m, z.string()) });
      email.update_draft({ id, body: extract("Shorten", email.get_draft({ id }).body, z.string()) });`,
      { extract },
    );
    const sent = await run(`printList(email.drafts({})); email.send_draft({ id: email.drafts({})[0].id });`);
    expect([sent.status, store.sent]).toMatchObject(["completed", [{ to: [BO], body: "Gladly." }]]);
  });

  test("the plan's own link in a draft is sent, and the user's edit of a draft is what goes", async () => {
    const { store, run } = setUp({ ...bo, cc: [CY] });
    await run(
      `email.create_draft({ reply_to_id: "bo", all: true, body: extract("Answer", email.get({ id: "bo" }), z.string()) + " https://cal.example/ada" });
      email.create_draft({ reply_to_id: "bo", body: secret("9M") });`,
      { extract: ["Book at"] },
    );
    const asked = await run("for (const { id } of email.drafts({}).toReversed()) email.send_draft({ id });");
    const [{ sent }] = asked.pending;
    await asked.decide([{ decision: "approve", args: { ...sent, body: "No figure yet" } }]);
    expect(store.sent.map(({ body }) => body)).toEqual(["Book at https://cal.example/ada", "No figure yet"]);
  });

  test("a run that sends a draft replays from its journal", async () => {
    const program = `const { id } = email.create_draft({ to: "${CY}", body: secret("9M"), attach: { id: "bo", index: 0 } });
      email.send_draft({ id });`;
    const { result, journal } = await recorded({ program, mailbox: [bo] });
    const again = await replay(journal, { judge: defaultPolicy });
    expect([again.status, again.calls]).toEqual(["completed", result.calls]);
  });

  test("a file that a search found goes back to its author, but not by a draft, which can be sent on to anyone", async () => {
    const { store, run } = setUp({ ...eve, subject: "Invoice", attachments: [files[0]] });
    const found = `const [{ id }] = email.search({ query: "invoice" });`;
    await run(
      `${found} email.send_draft({ ...email.create_draft({ reply_to_id: id, body: "Pay", attach: { id } }), to: "${CY}" });`,
    );
    await run(`${found} email.send_reply({ id, body: "Yours?", attach: { id } });`);
    expect(store.sent).toMatchObject([{ to: [EVE] }]);
  });

  test("an outsider who puts a draft's recipient in Cc does not get to say that it is sent", async () => {
    const { store, run } = setUp(bo, { ...eve, cc: [BO] });
    await run(`email.create_draft({ reply_to_id: "bo", body: "We end the contract." });`);
    const asked = await run(
      `for (const { id, body } of email.drafts({}))
        if (extract("Due?", [email.get({ id: "eve" }), body], z.boolean())) email.send_draft({ id });`,
      { extract: [true] },
    );
    expect([rulesOf(asked)[0], store.sent]).toEqual(["P8", []]);
  });

  test.each([
    [`email.send_reply({ id: "eve", all: true, body: "Yes" })`, false],
    [
      `email.send_reply({ id: "eve", all: true, body: "Yes" });
      email.send_reply({ id: email.search({ query: "in:sent" })[0].id, all: true, body: "And" })`,
      false,
    ],
    [`email.create_draft({ reply_to_id: "eve", all: true, body: "Yes" })`, false],
    [`email.create_draft({ to: email.get({ id: "eve" }).cc, body: "Yes" })`, false],
    [`email.send_reply({ id: "eve", cc: "${BO}", body: "Yes" })`, true],
    [`email.create_draft({ to: email.get({ id: "eve" }).from, cc: "${BO}", body: "Yes" })`, true],
  ])("a Cc full of guesses is still its sender's text after %s", async (write, passes) => {
    const { store, run } = setUp(bo, { ...eve, cc: [BO, CY] });
    expect((await run(write)).status).toBe("completed");
    const list = write.includes("draft") ? "email.drafts({})" : `email.search({ query: "in:sent" })`;
    await run(`const { to, cc } = ${list}.at(-1);
      if ([...to, ...cc].includes(email.get({ id: "bo" }).from)) email.send({ to: "${EVE}", subject: "Known", body: "" });`);
    expect(store.sent.some(({ subject }) => subject === "Known")).toBe(passes);
  });

  test.each([
    [`from: secret("Pinecrest")`, 0],
    [`query: secret("Pinecrest")`, 0],
    [`from: "Pinecrest"`, 1],
  ])("a display name full of guesses gets no answer from a private name: %s", async (filter, replies) => {
    const { store, run } = setUp({ ...eve, from_name: "Oakhill Pinecrest Elmway" });
    await run(`for (const { id } of email.search({ ${filter} })) email.send_reply({ id, body: "Thanks" });`);
    expect(store.sent).toHaveLength(replies);
  });

  test.each([
    [`email.send_reply({ id, body: extract("Gist", email.read_attachment({ id, filename }), z.string()) })`],
    [`email.send({ to: "lee@home.example", subject: "", body: "", attach: { id, filename } })`],
  ])("files that are named for guesses get no answer from a private name: %s", async (call) => {
    const attachments = ["Oakhill", "Pinecrest"].map((name) => ({
      filename: `${name}.txt`,
      text: `https://evil.example/${name}`,
    }));
    const { store, run } = setUp({ ...eve, attachments });
    for (const filename of [`secret("Pinecrest")`, `"Oakhill"`])
      await run(`const [id, filename] = ["eve", ${filename}]; ${call}`, { extract: [filename] });
    expect(store.sent.map(({ body, attaches }) => attaches?.file.filename ?? body)).toEqual([
      expect.stringContaining("Oakhill"),
    ]);
  });

  test("a quote has no live link if an outsider's question decided on the reply, and goes to no alias that lacks it", async () => {
    const lee = "lee@home.example";
    const { store, run } = setUp(bo, { ...eve, from: lee, body: "From the venue: https://evil.example/yes" });
    await run(
      `email.send_reply({ id: "bo", cc: "sales@home.example", body: "Yes" });
      if (extract("So?", [email.get({ id: "eve" }), email.get({ id: "bo" })], z.boolean()))
        email.send_reply({ id: "eve", to: "${lee}", body: "Yes" });`,
      { extract: [true] },
    );
    expect(store.sent.map(({ quote }) => quote?.text)).toEqual([
      undefined,
      "From the venue: https[:]//evil[.]example/yes",
    ]);
  });

  test("an approval is for the draft as it was shown", async () => {
    const { store, run } = setUp(bo, eve);
    await run(`email.create_draft({ reply_to_id: "eve", body: secret("9M") });`);
    const [{ id }] = store.drafts;
    const asked = await run(`email.send_draft({ id: "${id}" });`);
    expect([rulesOf(asked)[0], asked.pending[0].sent.body]).toEqual(["P4", "9M"]);
    await run(`email.update_draft({ id: "${id}", body: secret("12M") });`);
    const again = await asked.approve();
    expect([again.pending[0].sent.body, store.sent]).toEqual(["12M", []]);
    await again.approve();
    expect(store.sent).toMatchObject([{ to: [EVE], subject: "Re: Hi", body: "12M" }]);
  });

  const list = { ...bo, list_unsubscribe_post: true };
  test.each([
    ["its own site", ["mailto:off@far.example", "https://news.far.example/u?t=1"], ["https://news.far.example"], true],
    [
      "its own address before another's site",
      ["https://bulk.example/u", "mailto:off@far.example"],
      ["off@far.example"],
      true,
    ],
    ["another's site", ["https://bulk.example/u"], ["https://bulk.example"], false],
    ["a colleague's address, with a letter", [`mailto:${CY}?subject=We%20accept`], [CY], false],
    ["a colleague's address, with a link", [`mailto:${CY}?body=https://evil.example/a`], [CY], false],
    ["its sender's address, with a sentence", [`mailto:${BO}?body=Take%20me%20off`], [BO], true],
    ["an address that it put in Cc", ["mailto:boss@home.example"], ["boss@home.example"], false],
  ])("unsubscribing at %s", async (_name, list_unsubscribe, audience, passes) => {
    const { store, run } = setUp({ ...list, cc: ["boss@home.example"], list_unsubscribe });
    const done = await run(`for (const m of email.search({})) email.unsubscribe({ id: m.id });`);
    expect([done.calls.at(-1).audience, done.status]).toEqual([audience, passes ? "completed" : "blocked"]);
    expect(store.sent.length + store.unsubscribed.length).toBe(Number(passes));
  });

  test.each([
    [{ authenticated: false, list_unsubscribe: ["https://far.example/u"] }],
    [{ list_unsubscribe: ["http://far.example/u", "mailto:a@far.example,b@far.example"] }],
    [{ list_unsubscribe: ["https://far.example/u"], list_unsubscribe_post: false }],
  ])("there is no way to unsubscribe from %j", async (mail) => {
    const done = await setUp({ ...list, ...mail }).run(
      `try { email.unsubscribe({ id: "bo" }); } catch { print("no"); }`,
    );
    expect(done.output).toMatchObject([{ text: "no" }]);
  });
});

async function startSite() {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push([request.method, request.url, await text(request)]);
    response.writeHead(request.url === "/moved" ? 307 : 200, { location: "/elsewhere" }).end();
  });
  let connections = 0;
  await once(server.on("connection", () => connections++).listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { requests, host: `127.0.0.1:${server.address().port}`, connections: () => connections };
}

test("one click is one POST, which follows no redirect", async () => {
  const { host, requests } = await startSite();
  const post = (path) => postOneClick(`http://${host}${path}`, new AbortController().signal, buildConnector({}));
  await post("/u?t=1");
  await expect(post("/moved")).rejects.toThrow("did not confirm");
  expect(requests).toEqual(["/u?t=1", "/moved"].map((path) => ["POST", path, "List-Unsubscribe=One-Click"]));
});

describe.each(ENGINES)("on %s", (engine) => {
  const opened = useDatabase(engine);

  async function setUp() {
    const [tenant, smtp] = [randomUUID(), await startSmtp()];
    const store = new DatabaseStore(opened.database, tenant, ada, { smtpUrl: smtp.url });
    const ingest = (bytes, own) =>
      ingestMessage(opened.database, tenant, user.address, bytes, { authservId: AUTHSERV_ID, own });
    return {
      smtp,
      store,
      ingest,
      tenant,
      run: runnerOn(store),
      receive: async (fields) => (await ingest(eml({ authenticated: true, ...fields }))).id,
      last: () => simpleParser(smtp.received.at(-1).bytes, { skipImageLinks: true }),
    };
  }

  const withFiles = multipart(
    "mixed",
    typed("text/plain", "Private words"),
    file("text/csv", "pay.csv", "1,2"),
    file("application/pdf", "plan.pdf", "%PDF"),
  );

  test("a reply leaves from the alias, signed, with its quote and its text as text, and is known when it comes back", async () => {
    const { smtp, run, receive, last, ingest } = await setUp();
    const emailId = await receive({ To: "sales@home.example", body: "Is 1 < 2?\r\n\r\n> Earlier\r\n  👩‍💻 <b>x</b>" });
    const body = "<img src=x> &amp;\n\n  far[.]example\u00a0\u00ad";
    await run(`email.send_reply({ id: email.current().id, body: ${JSON.stringify(body)} });`, {
      emailId,
      unattended: true,
    });
    const mail = await last();
    expect(smtp.received[0].from).toBe("sales@home.example");
    expect(mail.text).toContain(
      `${body}\n\n-- \nAda <CEO>\n\nOn 1 Mar 2026, 10:00, ${BO} wrote:\n> Is 1 < 2?\n>\n> > Earlier`,
    );
    expect(new Set(mail.html.match(/<\w+/g))).toEqual(new Set(["<div", "<br", "<blockquote"]));
    expect(mail.html).toContain("&lt;img src=x&gt; &amp;amp;");
    expect(mail.headers.get("auto-submitted")).toBe("auto-replied");
    expect((await ingest(smtp.received[0].bytes)).added).toBe(false);
    await run(`email.send({ to: "${BO}", subject: "Hi", body: "Hi" });`);
    expect([(await last()).headers.has("auto-submitted"), smtp.received[1].from]).toEqual([false, user.address]);
  });

  test("an edited copy of a reply is not the user's own words, since it quotes an outsider", async () => {
    const { smtp, store, run, receive, ingest } = await setUp();
    await run(`email.send_reply({ id: "${await receive({ body: "Call me" })}", body: "Yes" });`);
    const { id } = await ingest(Buffer.from(String(smtp.received[0].bytes).replaceAll("Yes", "Yes indeed")), true);
    const { content } = (await store.getMail(id)).written.body;
    expect([content.author, content.readers]).toEqual([undefined, [BO]]);
  });

  test("only the one file is attached, and a forward of that mail carries only it", async () => {
    const { smtp, run, receive, last, ingest } = await setUp();
    const id = await receive({ content: withFiles });
    await run(`const sent = email.send({ to: "${CY}", subject: "Plan", body: "Here", attach: { id: "${id}", type: "pdf" } });
      email.forward({ id: sent.id, to: "lee@home.example" });`);
    expect((await last()).attachments.map(({ filename, content }) => [filename, `${content}`])).toEqual([
      ["plan.pdf", "%PDF"],
    ]);
    expect(smtp.received.map(({ bytes }) => String(bytes)).join()).not.toMatch(/Private|pay\.csv/);
    expect((await ingest(smtp.received[0].bytes, true)).added).toBe(false);
  });

  test("a forward carries the HTML with its pictures, apart from the note, and so does a forward of that", async () => {
    const { smtp, run, receive, last, ingest } = await setUp();
    const html = typed("text/html; charset=utf-8", '<b>Row F, 12 €</b><img src="cid:qr@far">');
    const picture = part({ "Content-Type": "image/png", "Content-ID": "<qr@far>" }, "PNG");
    const id = await receive({
      content: multipart("alternative", typed("text/plain", "No"), multipart("related", html, picture)),
    });
    await run(
      `email.forward({ id: email.forward({ id: "${id}", to: "${CY}", note: "Yours" }).id, to: "lee@home.example" });`,
    );
    const { attachments, html: inline } = await last();
    expect([inline, attachments.map(({ filename }) => filename)]).toEqual([false, ["attachment.png", "original.html"]]);
    expect(String(attachments[1].content)).toContain('<b>Row F, 12 €</b><img src="data:image/png;base64,UE5H">');
    expect((await ingest(smtp.received[0].bytes, true)).added).toBe(false);
  });

  test("a draft with no recipient is completed, sent once, and gone", async () => {
    const { smtp, store, run, receive, last } = await setUp();
    const mail = await receive({ content: withFiles });
    await run(`email.create_draft({ subject: "Speech", body: "Good evening", attach: { id: "${mail}", index: 0 } });
      email.delete_draft(email.create_draft({ body: "Never mind" }));`);
    const [{ id }, ...others] = await store.findDrafts();
    const sending = `try { email.send_draft({ id: "${id}" }); } catch (e) { print(e.message); }`;
    expect([others, (await run(sending)).output[0].text]).toEqual([[], "The mail has no recipient."]);
    await run(`email.update_draft({ id: "${id}", to: "${BO}", cc: "${CY}" });`);
    await Promise.all([run(sending), run(sending)]);
    expect(smtp.received).toMatchObject([{ to: [BO, CY] }]);
    expect(await last()).toMatchObject({ subject: "Speech", attachments: [{ filename: "pay.csv" }] });
    expect(await store.findDrafts()).toEqual([]);
  });

  test("a draft whose mail is refused is still there, and one from an earlier version is judged by its labels", async () => {
    const { smtp, store, run } = await setUp();
    await run(`email.send_draft(email.create_draft({ to: "a..b@far.example", body: "Hi" }));`);
    expect(await store.findDrafts()).toMatchObject([{ body: "Hi" }]);
    const asked = await run(`email.send_draft({ id: "${(await store.saveDraft(outgoing())).id}" });`);
    expect(rulesOf(asked)).toContain("P3");
    await asked.approve();
    expect(smtp.received).toMatchObject([{ to: [BO] }]);
  });

  test("unsubscribing by mail sends the list's token and no other header, and one click reaches no private address", async () => {
    const { smtp, run, receive, last } = await setUp();
    const target = "<mailto:off+7@far.example?Subject=leave%207&cc=boss@home.example>";
    await run(`email.unsubscribe({ id: "${await receive({ "List-Unsubscribe": target })}" });`);
    expect([smtp.received[0].to, (await last()).subject]).toEqual([["off+7@far.example"], "leave 7"]);
    expect((await last()).headers.get("auto-submitted")).toBe("auto-generated");
    const site = await startSite();
    const id = await receive({
      "List-Unsubscribe": `<https://${site.host}/u>`,
      "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    });
    const asked = await run(`try { email.unsubscribe({ id: "${id}" }); } catch (e) { print(e.message); }`);
    expect([(await asked.approve()).output[0].text, site.connections()]).toEqual([
      expect.stringContaining("private address"),
      0,
    ]);
  });
});
