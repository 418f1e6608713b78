/** `camel doctor`, against real servers on loopback. */
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { checkDatabase } from "../../src/cli/doctor/database.ts";
import { readSettings } from "../../src/config/environment.ts";
import { freshLocation, scratchPath, sharedPostgres, skipPostgres } from "../support/databases.ts";
import { IMAP_PASSWORD, type MailProvider, skipDovecot, startMailProvider } from "../support/mail-provider.ts";
import { answer, startModelServer } from "../support/model-server.ts";
import { queryOnce } from "../support/postgres-server.ts";
import { spawnBuilt } from "../support/processes.ts";

const MEMORY_SERVER = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-memory/dist/index.js");
const databaseSays = (environment: object) =>
  checkDatabase(readSettings({ CAMEL_SECRET: randomUUID(), ...environment })).then(
    ({ status, message }) => `${status}: ${message}`,
    ({ message }) => `failed: ${message}`,
  );

test("the embedded database is not made, and a folder that cannot hold it is named", async () => {
  const folder = scratchPath();
  expect(await databaseSays({ CAMEL_DATA_DIR: folder })).toMatch(/^ok: .*first start makes it/);
  expect(existsSync(folder)).toBe(false);
  writeFileSync(folder, "");
  expect(await databaseSays({ CAMEL_DATA_DIR: join(folder, "data") })).toMatch(/^failed: .*Set CAMEL_DATA_DIR/);
});

describe.skipIf(skipPostgres)("on a server", () => {
  test("an empty database stays empty", async () => {
    const server = await sharedPostgres();
    await queryOnce(await server.url(), "CREATE DATABASE untouched");
    const DATABASE_URL = await server.url("untouched");
    expect(await databaseSays({ DATABASE_URL })).toMatch(/^warning: The schema is at migration 0 of/);
    expect(await queryOnce(DATABASE_URL, "SELECT FROM pg_tables WHERE schemaname = 'public'")).toEqual([]);
  });

  test("the statements that it advises are enough for a new login, and another secret is noticed", async () => {
    const { DATABASE_URL: asOwner } = (await freshLocation("postgres")).environment;
    await queryOnce(asOwner, "CREATE ROLE newcomer LOGIN NOINHERIT");
    const DATABASE_URL = asOwner.replace("postgres@", "newcomer@");
    for (const advised of [/GRANT SELECT.*/, /GRANT cyberos_app.*/]) {
      const said = await databaseSays({ DATABASE_URL });
      expect(said).toMatch(advised);
      await queryOnce(asOwner, advised.exec(said)[0]);
    }
    expect(await databaseSays({ DATABASE_URL })).toMatch(/^ok: PostgreSQL \d+/);
    await queryOnce(asOwner, "INSERT INTO camel_keys (key_id) VALUES ('another')");
    expect(await databaseSays({ DATABASE_URL })).toMatch(/^failed: CAMEL_SECRET is not the secret/);
  });
});

describe.skipIf(skipPostgres || skipDovecot)("the command", () => {
  let mail: MailProvider;
  let models: Awaited<ReturnType<typeof startModelServer>>;
  beforeAll(async () => {
    [mail, models] = await Promise.all([startMailProvider(), startModelServer()]);
  });
  afterAll(() => Promise.all([mail.stop(), models.close()]));

  const withLogin = (url: string, password: string) => url.replace("//", `//ana%40acme.example:${password}@`);

  async function doctor(config: object, environment: Record<string, string>, ...flags: string[]) {
    const folder = scratchPath();
    mkdirSync(folder);
    writeFileSync(join(folder, "camel.config.ts"), `export default ${JSON.stringify(config)};`);
    const args = ["doctor", "--config", join(folder, "camel.config.ts"), ...flags];
    const result = await spawnBuilt(args, { ...models.env, CAMEL_OIDC_AUDIENCE: "camel", ...environment }).exited;
    expect(readdirSync(folder)).toEqual(["camel.config.ts"]);
    return result;
  }

  test("tries every part once, and changes nothing", async () => {
    models.script({ planner: ["Hello"], extractor: [answer(3)] });
    const { environment } = await freshLocation("postgres");
    const dump = () => String(execFileSync("pg_dump", [environment.DATABASE_URL])).replace(/^\\.*/gm, "");
    const before = dump();
    const { sso } = mail.mailProviders;
    const { code, stdout } = await doctor(
      {
        defaults: { mailProviders: { sso } },
        tenants: { [randomUUID()]: {} },
        mcpServers: { memory: { command: process.execPath, args: [MEMORY_SERVER] } },
      },
      {
        ...environment,
        CAMEL_OIDC_ISSUER: mail.oidc.issuer,
        CAMEL_PUBLIC_URL: "https://camel.acme.example",
        CAMEL_SMTP_URL: withLogin(sso.smtp, IMAP_PASSWORD),
        CAMEL_IMAP_URL: withLogin(sso.imap, IMAP_PASSWORD),
      },
      "--json",
    );
    const parts = [
      "database",
      "planner",
      "extractor",
      "identity provider",
      "SMTP",
      "IMAP",
      "sso IMAP",
      "sso SMTP",
      "sso OAuth",
    ];
    expect(JSON.parse(stdout)).toMatchObject([
      ...parts.map((subject) => ({ subject, status: "ok" })),
      { subject: "MCP memory", message: expect.stringMatching(/^It answers.*camel mcp accept memory/) },
    ]);
    expect([code, models.requests.length, mail.sent, dump() === before]).toEqual([1, 2, [], true]);
  });

  test("names every fault with its setting, and no secret", async () => {
    const secret = `wrong-${randomUUID()}`;
    models.script({ planner: [{ status: 401, message: secret }], extractor: ["Three, I think."] });
    const { imap, smtp, oauth } = mail.mailProviders.sso;
    const { code, stdout, stderr } = await doctor(
      {
        defaults: { mailProviders: { sso: { imap: smtp.replace("smtp", "imap"), smtp, oauth } } },
        mcpServers: { broken: { command: process.execPath, args: ["--eval", ""] } },
      },
      {
        // The server repeats this name in its error.
        DATABASE_URL: await (await sharedPostgres()).url(secret),
        CAMEL_SECRET: secret,
        CAMEL_OIDC_ISSUER: `${mail.oidc.issuer}/`,
        CAMEL_SMTP_URL: withLogin(smtp, secret),
        CAMEL_IMAP_URL: withLogin(imap, secret),
      },
    );
    expect(stdout.trim().split("\n")).toEqual(
      [
        /^failed +database .*DATABASE_URL.*\[hidden\]/,
        /^failed +planner .*ANTHROPIC_API_KEY/,
        /^failed +extractor .*JSON/,
        /^failed +identity provider .*calls itself http:[\d/.:]+\d\. Set CAMEL_OIDC_ISSUER/,
        /^failed +SMTP .*refused the login.*CAMEL_SMTP_URL/,
        /^failed +IMAP .*refused the login.*CAMEL_IMAP_PASSWORD/,
        /^failed +sso IMAP .*another protocol.*mailProviders\.sso/,
        /^ok +sso SMTP/,
        /^warning +sso OAuth .*CAMEL_PUBLIC_URL/,
        /^failed +MCP broken /,
      ].map((line) => expect.stringMatching(line)),
    );
    expect(stdout + stderr).not.toContain(secret);
    expect(code).toBe(1);
  });
});
