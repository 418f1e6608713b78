/**
 * Has a built checkout of a released version store some data, and keeps what it stored:
 *
 *   npx jiti test/upgrade/make-fixture.ts CHECKOUT test/upgrade/fixtures/COMMIT
 *
 * The old service runs as a process of its own, on a real PostgreSQL. Its models' replies are scripted.
 */
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SMTPServer } from "smtp-server";
import { CamelClient } from "../../src/client/index.ts";
import { answer, plan, startModelServer } from "../support/model-server.ts";
import { freePort, PostgresServer, queryOnce } from "../support/postgres-server.ts";
import { AUTHSERV_ID, CUSTOMER, mailFrom, USER } from "../support/service-callers.ts";
import { CAMEL_SECRET, COPIED, STRANGER, TENANT, TOOLS } from "./world.ts";

const RUNS = {
  finished: {
    extracted: "555-0100",
    source: `const mail = email.current();
      const phone = extract("What is their phone number?", mail.body, z.string());
      crm.update_contact({ email: mail.from, phone });
      email.label({ id: mail.id, label: "Answered" });
      email.send_reply({ id: mail.id, body: "We have your number." });
      print("Saved " + phone);`,
  },
  digest: {
    extracted: "In short.",
    source: `const mails = email.search({});
      const lines = mails.map((mail) => extract("Summarise.", mail.body, z.string()));
      print(lines.join(" "));
      print(email.thread({ id: email.current().id }).length);
      email.create_draft({ to: ["bo@acme.example"], subject: "Today", body: lines[0] });`,
  },
  variable: {
    extracted: COPIED,
    source: `print(extract("Who is in copy?", email.current().body, z.string()));`,
  },
  refused: {
    source: `const mail = email.current();
      email.send_reply({ id: mail.id, body: mail.body });`,
  },
  blocked: {
    extracted: STRANGER,
    source: `const mail = email.current();
      email.mark_read({ id: mail.id });
      const to = extract("Where should the reply go?", mail.body, z.string());
      email.send_reply({ id: mail.id, to: [to], body: "As you asked." });`,
  },
  proposed: {
    extracted: "Thank you.",
    propose: true,
    source: `const mail = email.current();
      const body = extract("Write a short thank-you.", mail.body, z.string());
      email.send({ to: [mail.from], cc: mail.cc, subject: "Thanks", body });
      email.archive({ id: mail.id });`,
  },
};

const [checkout, folder] = process.argv.slice(2).map((path) => resolve(path));
const postgres = await new PostgresServer(join(tmpdir(), `camel-fixture-${randomUUID()}`)).create();
const models = await startModelServer();
/** It asks for every mail to be tried again later, so that one stays unsent. */
const smtp = new SMTPServer({
  disabledCommands: ["STARTTLS", "AUTH"],
  disableReverseLookup: true,
  onData: (stream, _session, done) =>
    stream.resume().on("end", () => done(Object.assign(new Error("Try later."), { responseCode: 451 }))),
});
const [port, smtpPort, database] = [await freePort(), await freePort(), await postgres.url()];
smtp.listen(smtpPort, "127.0.0.1");

const env = {
  ...models.env,
  CAMEL_SECRET,
  CAMEL_AUTHSERV_ID: AUTHSERV_ID,
  CAMEL_SMTP_URL: `smtp://127.0.0.1:${smtpPort}`,
  DATABASE_URL: database,
  PORT: String(port),
};
const main = join(checkout, "dist/src/cli/main.js");
const service = spawn(process.execPath, [main, "serve"], { env, cwd: tmpdir(), stdio: ["ignore", "pipe", "inherit"] });

function clientFor(role) {
  const args = [main, "token", "--tenant", TENANT, "--user", USER, "--role", role];
  const token = execFileSync(process.execPath, args, { env, cwd: tmpdir(), encoding: "utf8" }).trim();
  return new CamelClient({ url: `http://127.0.0.1:${port}`, token });
}

try {
  await new Promise((ready) => service.stdout.on("data", (chunk) => /listening/.test(chunk) && ready(undefined)));
  const [user, researcher] = [clientFor("user"), clientFor("researcher")];
  await user.addMessage(mailFrom("erik@supplier.example", "The invoice follows.", "Invoice"));
  const { email_id } = await user.addMessage(`Cc: ${COPIED}\r\n${mailFrom(CUSTOMER, "Call me on 555-0100.")}`);
  mkdirSync(folder, { recursive: true });

  const replies = {};
  for (const [name, { source, extracted, propose }] of Object.entries(RUNS)) {
    models.script({ planner: [plan(source)], extractor: [answer(extracted)] });
    const request = { user_intent: `The ${name} run.`, email_id, tools_available: TOOLS, propose };
    const { plan_id, session_id, approval_id, status, output, calls, variables } = await user.execute(request);
    replies[name] = { plan_id, session_id, approval_id, status, output, calls, variables };
  }
  writeFileSync(join(folder, "replies.json"), `${JSON.stringify({ email_id, ...replies })}\n`);
  for (const name of ["finished", "proposed"]) {
    const journal = await researcher.journal(replies[name].plan_id);
    writeFileSync(join(folder, `${name}.journal.json`), `${JSON.stringify(journal)}\n`);
  }
  while ((await queryOnce(database, "SELECT FROM outbox WHERE state = 'queued' AND attempts > 0")).length === 0)
    await sleep(100);

  const options = ["--data-only", "--column-inserts", "--schema=public", "--no-owner"];
  const dump = execFileSync("pg_dump", [...options, database], { encoding: "utf8", maxBuffer: 2 ** 26 });
  const rows = dump.split("\n").filter((line) => !/^(--|SET |\\|SELECT pg_catalog.set_config|$)/.test(line));
  writeFileSync(join(folder, "rows.sql"), `${rows.join("\n")}\n`);
} finally {
  service.kill();
  await once(service, "exit");
  smtp.close();
  await Promise.all([models.close(), postgres.stop()]);
  rmSync(postgres.folder, { recursive: true });
}
