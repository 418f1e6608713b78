import { randomUUID } from "node:crypto";
import Postgrator from "postgrator";
import { expect, onTestFinished, test } from "vitest";
import { mailboxOf } from "../../src/mail/database/keys.ts";
import { contentOf } from "../../src/mail/database/rows.ts";
import { DatabaseStore, ingestMessage, startReindexing } from "../../src/mail/index.ts";
import { messageOf } from "../../src/mail/out/compose.ts";
import { deliverDue } from "../../src/mail/out/retries.ts";
import { sentMail } from "../../src/packs/mail/sent.ts";
import { openEngine, openStorage } from "../../src/storage/index.ts";
import { MIGRATIONS_FOLDER } from "../../src/storage/migrate.ts";
import { sharedPostgres, skipPostgres } from "../support/databases.ts";
import { queryOnce } from "../support/postgres-server.ts";
import { label, outgoing, user } from "./fixtures.ts";
import { eml } from "./messages.ts";
import { startSmtp } from "./servers.ts";

test.skipIf(skipPostgres)("mail from migration 13 is sent once, and its copies have its labels", async () => {
  const server = await sharedPostgres();
  const name = `mail_${randomUUID().replaceAll("-", "")}`;
  // Row-level security binds an owner who is no superuser, in a migration too.
  await queryOnce(await server.url(), `CREATE ROLE ${name} LOGIN PASSWORD 'secret' IN ROLE cyberos_app, camel_worker`);
  await queryOnce(await server.url(), `CREATE DATABASE ${name} OWNER ${name}`);
  const url = String(Object.assign(new URL(await server.url(name)), { username: name, password: "secret" }));
  const [tenant, sent, copy, other] = Array.from({ length: 4 }, () => randomUUID());
  const { owner } = mailboxOf(tenant, user.address);
  const mail = outgoing({ body: "Call\u0000 me on\n555-0666\n" });

  const engine = await openEngine({ url });
  await engine.transaction([], async (session) => {
    const execQuery = async (text: string) => ({ rows: await session.script(text) });
    const migrationPattern = `${MIGRATIONS_FOLDER}/*.sql`;
    await new Postgrator({ driver: "pg", migrationPattern, newline: "LF", currentSchema: "public", execQuery }).migrate(
      "13",
    );
    await session.query("SELECT set_config('auth.tenant_id', $1, true)", [tenant]);
    const now = new Date().toISOString();
    for (const [uid, [id, body, date]] of [
      [sent, mail.body, mail.date],
      [copy, mail.body.trim(), now],
      [other, "Other words", now],
    ].entries()) {
      const { email, state } = sentMail(id, { ...mail, body, date }, user, {});
      await session.query(
        `WITH link AS (INSERT INTO imap_messages VALUES ($2, $2, $8, $1, '{}'))
         INSERT INTO mail (id, tenant_id, owner, received_at, thread_id, own, authenticated, unread, lineage, state, written, content)
         VALUES ($1, $2, $3, $4, $1, true, true, false, '', $5, $6, $7)`,
        [
          id,
          tenant,
          owner,
          date,
          JSON.stringify(state),
          id === sent ? JSON.stringify(mail.written) : null,
          contentOf(email),
          uid,
        ],
      );
    }
    await session.query(
      `INSERT INTO outbox (id, tenant_id, owner, state, attempts, report, message) VALUES ($1, $2, $3, 'queued', 2, '{"code":"451"}', $4)`,
      [sent, tenant, owner, JSON.stringify(messageOf(mail, user))],
    );
  });
  await engine.close();

  const database = await openStorage({ url });
  onTestFinished(() => database.close());
  const store = new DatabaseStore(database, tenant, user);
  expect((await store.getMail(copy))?.written?.body).toEqual(label);
  expect((await store.getMail(other))?.written).toBeUndefined();
  const links = await database.tenant(tenant).query("SELECT mail_id FROM imap_messages ORDER BY uid");
  expect(links.map(({ mail_id }) => mail_id)).toEqual([sent, copy]);

  // The old mail has no terms at all here. The service indexes it, as would the first search for a word.
  const waiting = () => database.tenant(tenant).query("SELECT FROM mail WHERE needs_indexing");
  expect(await waiting()).toHaveLength(3);
  const errors: unknown[] = [];
  const stop = startReindexing(database, (error) => errors.push(error));
  await expect.poll(waiting, { timeout: 30_000 }).toEqual([]);
  await stop();
  const found = () => store.searchMail({ query: "word from:quill" });
  expect([errors, (await found()).map(({ email }) => email.id)]).toEqual([[], [other]]);
  await database
    .tenant(tenant)
    .query("WITH marked AS (UPDATE mail SET needs_indexing = true) UPDATE mail_terms SET terms = '{}'");
  expect((await found()).map(({ email }) => email.id)).toEqual([other]);

  const smtp = await startSmtp();
  await deliverDue(database, { smtpUrl: smtp.url });
  await deliverDue(database, { smtpUrl: smtp.url });
  expect(smtp.received.map(({ to }) => to)).toEqual([mail.to]);
  const filed = eml({ From: user.address, To: mail.to[0], Subject: mail.subject, Date: mail.date, body: mail.body });
  expect(await ingestMessage(database, tenant, user.address, filed)).toEqual({ id: sent, added: false });
});
