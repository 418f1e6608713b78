/** Users' own accounts, against a real OpenID provider, IMAP server and SMTP server. */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { resolveConfig } from "../../src/config/index.ts";
import { deliverDue } from "../../src/mail/out/retries.ts";
import { credentialFor } from "../../src/service/accounts/credentials.ts";
import { sealSecret } from "../../src/service/accounts/rows.ts";
import { eraseUser } from "../../src/service/erase.ts";
import { ENGINES, type EngineName, skipPostgres } from "../support/databases.ts";
import { temporaryFolder } from "../support/folders.ts";
import { IMAP_PASSWORD, type MailProvider, skipDovecot, startMailProvider } from "../support/mail-provider.ts";
import { spawnBuilt } from "../support/processes.ts";
import { type Callers, CUSTOMER, mailFrom, startTestService, type TestService } from "../support/service.ts";
import { POLL } from "./support.ts";

const SEND = `email.send({ to: ["bo@acme.example"], subject: "Hello", body: "Hello." });`;
const SUBJECTS = "for (const mail of email.search({})) print(mail.subject);";

const run = ({ researcher }: Callers, program: string) =>
  researcher.execute({ program, tools_available: ["email.search", "email.send", "email.mark_read"] });
const subjectsOf = async (as: Callers) => (await run(as, SUBJECTS)).output.map(({ text }) => text);
const accountOf = async ({ user }: Callers) => (await user.accounts()).items[0];
const stateOf = (as: Callers) => expect.poll(async () => (await accountOf(as))?.state, POLL);

describe.skipIf(skipDovecot)("accounts", () => {
  let mail: MailProvider;
  const hangsUp = createServer((socket) => socket.destroy());
  beforeAll(async () => {
    mail = await startMailProvider();
    await once(hangsUp.listen(0, "127.0.0.1"), "listening");
  });
  afterAll(() => Promise.all([mail.stop(), hangsUp.close()]));

  function start(engine: EngineName, environment = {}) {
    const { mailProviders } = mail;
    const shared = mailProviders.plain.smtp.replace("//", `//shared:${IMAP_PASSWORD}@`);
    const down = { ...mailProviders.plain, imap: `imap://127.0.0.1:${hangsUp.address().port}` };
    const config = { defaults: { mailProviders: { ...mailProviders, down } } };
    return startTestService(engine, {
      config,
      environment: { CAMEL_SMTP_URL: shared, LOG_LEVEL: "debug", ...environment },
    });
  }
  const newUser = (service: TestService, tenantId?: string) =>
    service.callers(tenantId, `${randomUUID()}@acme.example`);
  const loginsThatSent = ({ address }: Callers) =>
    mail.sent.filter(({ from }) => from === address).map(({ login, method }) => `${method} ${login}`);
  const receive = ({ address }: Callers, subject: string) => mail.deliver(address, mailFrom(CUSTOMER, "Hi.", subject));
  const byPassword = ({ user }: Callers) => user.connectAccount({ provider: "plain", password: IMAP_PASSWORD });

  test("on the embedded database, mail comes in, changes go back, and each user sends with their own login", async () => {
    const service = await start("pglite");
    onTestFinished(() => service.stop());
    const [ana, ben, cy] = [await newUser(service), await newUser(service), await newUser(service)];
    await receive(ana, "Before");
    const replies = [await mail.connect(ana.user, ana.address), await byPassword(ben)];
    expect(replies.map(({ state }) => state)).toEqual(["syncing", "syncing"]);
    await stateOf(ana).toBe("connected");
    await receive(ana, "After");
    await expect.poll(async () => (await subjectsOf(ana)).sort(), POLL).toEqual(["After", "Before"]);
    expect(await subjectsOf(ben)).toEqual([]);

    await run(ana, "for (const mail of email.search({})) email.mark_read({ id: mail.id });");
    const counts = (folder: string) =>
      mail.asUser(ana.address, (imap) => imap.status(folder, { unseen: true, messages: true }));
    await expect.poll(() => counts("INBOX"), POLL).toMatchObject({ messages: 2, unseen: 0 });

    for (const as of [ana, ben, cy]) expect((await run(as, SEND)).account_notice).toBe(undefined);
    expect([ana, ben, cy].map(loginsThatSent)).toEqual([
      [`XOAUTH2 ${ana.address}`],
      [`PLAIN ${ben.address}`],
      ["PLAIN shared"],
    ]);

    const stored = await service.admin("SELECT encode(secret, 'escape') AS secret, * FROM accounts");
    const seen = JSON.stringify([replies, await ana.user.accounts(), await ben.user.accounts(), service.logs, stored]);
    const tokens = mail.oidc.issued.flatMap(({ access_token, refresh_token }) => [access_token, refresh_token]);
    expect(tokens).toHaveLength(2);
    for (const secret of [IMAP_PASSWORD, ...tokens]) expect(seen).not.toContain(secret);
  });

  describe("with one service", () => {
    let service: TestService;
    beforeAll(async () => {
      service = await start(ENGINES.at(-1) as EngineName);
    });
    afterAll(() => service.stop());

    test("an authorization is finished only by the user who began it, once, and in time", async () => {
      const ana = await newUser(service);
      const response = await mail.authorize(ana.user, ana.address);
      for (const other of [await newUser(service, ana.tenantId), await service.callers(undefined, ana.address)]) {
        await other.user.authorizeAccount("sso");
        await expect(other.user.connectAccount(response)).rejects.toMatchObject({ code: "unknown-authorization" });
      }
      await ana.user.connectAccount(response);
      await expect(ana.user.connectAccount(response)).rejects.toMatchObject({ code: "unknown-authorization" });

      const late = await mail.authorize(ana.user, ana.address);
      await service.admin("UPDATE account_authorizations SET expires_at = now()");
      await expect(ana.user.connectAccount(late)).rejects.toMatchObject({ code: "unknown-authorization" });
    });

    test("a code from another authorization is of no use with one's own state", async () => {
      const ana = await newUser(service);
      const other = new URLSearchParams((await mail.authorize(ana.user, ana.address)).authorization_response);
      other.set("state", new URL((await ana.user.authorizeAccount("sso")).url).searchParams.get("state") as string);
      await expect(ana.user.connectAccount({ authorization_response: `${other}` })).rejects.toMatchObject({
        status: 502,
      });
    });

    test("someone else's account is refused, even if the scope that names its owner is taken out", async () => {
      const ana = await newUser(service);
      await expect(mail.connect(ana.user, "eve@acme.example")).rejects.toMatchObject({ code: "wrong-account" });
      const url = new URL((await ana.user.authorizeAccount("sso")).url);
      url.searchParams.set("scope", "openid offline_access");
      const back = await mail.oidc.signIn(url.href, "eve@acme.example");
      await expect(ana.user.connectAccount({ authorization_response: back.search })).rejects.toMatchObject({
        code: "wrong-account",
      });
      expect(await accountOf(ana)).toBe(undefined);
    });

    test.each([
      [{ provider: "plain", password: "wrong" }, 422],
      [{ provider: "sso", password: IMAP_PASSWORD }, 400],
      [{ provider: "constructor", password: IMAP_PASSWORD }, 400],
      [{ provider: "plain", password: IMAP_PASSWORD, username: "eve@acme.example" }, 400],
      [{ provider: "plain", password: `${IMAP_PASSWORD}\r\nA1 NOOP` }, 400],
      [{ authorization_response: "state=%00&code=x" }, 409],
    ])("%j connects nothing", async (body, status) => {
      const ana = await newUser(service);
      expect((await ana.send("user", "POST", "/accounts", body)).status).toBe(status);
      expect(await accountOf(ana)).toBe(undefined);
    });

    test("a user may try ten passwords a minute", async () => {
      const [ana, ben] = [await newUser(service), await newUser(service)];
      for (let tried = 0; tried < 10; tried++) await byPassword(ana);
      await expect(byPassword(ana)).rejects.toMatchObject({ status: 429, code: "too-many-logins" });
      await byPassword(ben);
    });

    test("an account whose server is down says so, and one whose password is refused is not tried again", async () => {
      const [ana, ben] = [await newUser(service), await newUser(service)];
      for (const [as, provider] of [
        [ana, "down"],
        [ben, "plain"],
      ]) {
        const place = { account_id: randomUUID(), tenant_id: as.tenantId, user_address: as.address, provider };
        await service.admin("INSERT INTO accounts VALUES ($1, $2, $3, $4, 'mail', $5, now(), $6)", [
          place.account_id,
          as.tenantId,
          as.address,
          `${as.tenantId}/${as.address}`,
          provider,
          sealSecret(service.context, place, { password: "changed since" }),
        ]);
        await service.context.jobs.syncAccounts([place.account_id]);
      }
      await stateOf(ana).toBe("failing");
      expect((await run(ana, SUBJECTS)).account_notice).toMatch(/out of date.*could not be reached/);
      await stateOf(ben).toBe("revoked");
      expect(await service.admin("SELECT secret FROM accounts WHERE user_address = $1", [ben.address])).toEqual([
        { secret: null },
      ]);
    });

    test("a revoked account tells its user, and its mail waits for it and never takes the shared account", async () => {
      const [ana, ben] = [await newUser(service), await newUser(service)];
      await Promise.all([mail.connect(ana.user, ana.address), byPassword(ben)]);
      await stateOf(ana).toBe("connected");
      await mail.oidc.revoke(ana.address);
      const reply = await run(ana, SEND);
      expect(reply.calls[0]).toMatchObject({
        delivery: { state: "queued" },
        notice: expect.stringMatching(/Your mail account/),
      });
      expect(reply.account_notice).toMatch(/out of date.*Connect it again/);
      expect((await ana.user.run(reply.plan_id)).account_notice).toBe(reply.account_notice);
      expect(await accountOf(ana)).toMatchObject({ state: "revoked", problem: { code: "revoked" } });

      const { storage, mail: settings } = service.context;
      const release = ["outbox", "release", "--all", "--tenant", ana.tenantId, "--user", ana.address];
      if (!skipPostgres) {
        const { stderr } = await spawnBuilt(release, { ...service.environment, CAMEL_SMTP_URL: settings.smtpUrl })
          .exited;
        expect(stderr).toContain("has connected an account");
      }
      await deliverDue(storage, settings);
      expect(loginsThatSent(ana)).toEqual([]);
      await receive(ben, "Still here");
      await expect.poll(() => subjectsOf(ben), POLL).toEqual(["Still here"]);

      await mail.connect(ana.user, ana.address);
      await deliverDue(storage, settings);
      await expect.poll(() => loginsThatSent(ana), POLL).toEqual([`XOAUTH2 ${ana.address}`]);
    });

    test("mail that waits for an account outlasts disconnecting, which is audited as connecting is", async () => {
      const ana = await newUser(service);
      const { account_id } = await mail.connect(ana.user, ana.address);
      await mail.oidc.revoke(ana.address);
      await run(ana, SEND);
      await ana.user.disconnectAccount(account_id);
      const { storage, mail: settings } = service.context;
      await service.admin("UPDATE outbox SET due_at = now() WHERE tenant_id = $1", [ana.tenantId]);
      await deliverDue(storage, settings);
      expect(loginsThatSent(ana)).toEqual([]);
      for (const kind of ["email.camel_account_connected", "email.camel_account_disconnected"]) {
        const { items } = await ana.ciso.auditEvents({ kind });
        expect(items.map(({ user_address, body }) => [user_address, body])).toEqual([
          [ana.address, { account_id, name: "mail", provider: "sso" }],
        ]);
      }
      await byPassword(ana);
      await deliverDue(storage, settings);
      await expect.poll(() => loginsThatSent(ana), POLL).toEqual([`PLAIN ${ana.address}`]);
    });

    test.skipIf(skipPostgres)("camel erase revokes the user's tokens", async () => {
      const ana = await newUser(service);
      await mail.connect(ana.user, ana.address);
      const { value } = await credentialFor(service.context, ana, "mail");
      const CAMEL_CONFIG = join(temporaryFolder(), "camel.config.ts");
      writeFileSync(
        CAMEL_CONFIG,
        `export default ${JSON.stringify({ defaults: { mailProviders: mail.mailProviders } })};`,
      );
      const erase = ["erase", "--tenant", ana.tenantId, "--user", ana.address];
      await spawnBuilt(erase, { ...service.environment, CAMEL_CONFIG }).exited;
      expect([await accountOf(ana), await mail.oidc.ownerOf(value)]).toEqual([undefined, undefined]);
    });

    test("a token that the SMTP server refuses is replaced, and a provider that is down revokes nothing", async () => {
      const ana = await newUser(service);
      await mail.connect(ana.user, ana.address);
      await stateOf(ana).toBe("connected");
      const { value } = await credentialFor(service.context, ana, "mail");
      mail.oidc.behaviour.isDown = true;
      await expect(credentialFor(service.context, ana, "mail", value)).rejects.toMatchObject({ code: "unreachable" });
      mail.oidc.behaviour.isDown = false;
      await (await mail.oidc.provider.AccessToken.find(value)).destroy();
      await run(ana, SEND);
      expect(loginsThatSent(ana)).toEqual([`XOAUTH2 ${ana.address}`]);
    });

    test("disconnecting revokes the tokens; it and erasure end the sync and bar its writes", async () => {
      const [ana, ben] = [await newUser(service), await newUser(service)];
      const { storage, auditKeys } = service.context;
      const [{ account_id }] = await Promise.all([mail.connect(ana.user, ana.address), byPassword(ben)]);
      for (const as of [ana, ben]) await stateOf(as).toBe("connected");
      const { value } = await credentialFor(service.context, ana, "mail");
      const [{ holder }] = await service.admin("SELECT holder FROM accounts WHERE account_id = $1", [account_id]);
      const asSync = () => storage.holding(account_id, holder).tenant(ana.tenantId).query("SELECT");
      await asSync();

      expect(await ana.user.disconnectAccount(account_id)).toEqual({ revoked: true });
      await eraseUser(storage, auditKeys, ben);
      expect(await mail.oidc.ownerOf(value)).toBe(undefined);
      await expect(asSync()).rejects.toThrow(/no longer holds/);
      for (const as of [ana, ben]) {
        await receive(as, "Too late");
        const count = async (word: string) =>
          (await mail.dovecot.log()).split("\n").filter((line) => line.includes(as.address) && line.includes(word))
            .length;
        await expect.poll(async () => (await count("Login:")) - (await count("Disconnected")), POLL).toBe(0);
        expect(await subjectsOf(as)).toEqual([]);
      }
    });
  });

  test.skipIf(skipPostgres)(
    "replicas refresh in turn, take over from each other, and follow a new secret",
    async () => {
      const service = await start("postgres", { CAMEL_LEASE_SECONDS: "2" });
      onTestFinished(() => service.stop());
      const [ana, ben] = [await newUser(service), await newUser(service)];
      const [{ account_id }] = await Promise.all([mail.connect(ana.user, ana.address), byPassword(ben)]);
      await stateOf(ana).toBe("connected");

      const other = await service.startReplica({ environment: { CAMEL_MAX_ACCOUNTS: "0" } });
      const { value } = await credentialFor(service.context, ana, "mail");
      const before = mail.oidc.issued.length;
      const contexts = [service.context, other.context].flatMap((context) => Array(5).fill(context));
      const fresh = await Promise.all(contexts.map((context) => credentialFor(context, ana, "mail", value)));
      await other.stop();
      expect(mail.oidc.issued.slice(before)).toHaveLength(1);
      expect(new Set(fresh.map(({ value }) => value))).toEqual(new Set([mail.oidc.issued[before].access_token]));

      const [old, next] = [service.environment.CAMEL_SECRET, randomUUID()];
      await service.halt();
      const swapped = { CAMEL_SECRET: next, CAMEL_SECRET_FALLBACK: old };
      await service.restart({ environment: swapped });
      const keys = () => service.admin("SELECT DISTINCT key_id FROM accounts");
      await expect.poll(keys, POLL).toEqual([{ key_id: service.context.keyring.currentId }]);
      await service.admin("UPDATE camel_keys SET used_at = used_at - interval '26 hours'");
      // As a replica that was killed leaves it. Meanwhile the user takes their consent back.
      await service.admin("UPDATE accounts SET holder = gen_random_uuid(), held_until = now() + interval '1 second'");
      await mail.oidc.revoke(ana.address);
      await service.restart({ environment: { CAMEL_SECRET: next } });

      const [anaNow, benNow] = await Promise.all(
        [ana, ben].map(({ tenantId, address }) => service.callers(tenantId, address)),
      );
      await receive(ben, "After the rotation");
      await expect.poll(() => subjectsOf(benNow), POLL).toEqual(["After the rotation"]);
      await expect.poll(() => accountOf(anaNow), POLL).toMatchObject({ account_id, state: "revoked" });
    },
  );
});

test.each([
  [{ imap: "imaps://me:secret@mail.example", smtp: "smtps://mail.example" }, /work.imap: must look like/],
  [{ imap: "imaps://mail.example", smtp: "smtps://mail.example", caldav: "http://mail.example" }, /must be https/],
  [
    {
      imap: "imaps://mail.example",
      smtp: "smtps://mail.example",
      oauth: { issuer: "https://id.example", clientId: "id", scopes: ["mail"] },
    },
    /must include openid/,
  ],
  [{ preset: "microsoft", clientId: "id", clientSecret: "secret" }, /work.directory/],
  [{ preset: "google", clientId: "id", clientSecret: undefined }, /work.clientSecret/],
])("the provider %j stops start-up", (work, message) => {
  expect(() => resolveConfig({ defaults: { mailProviders: { work } } })).toThrow(message);
});
