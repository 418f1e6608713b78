/** Fresh, migrated databases on both engines. Each is a copy of a template, and goes when the test run ends. */
import { createHash, randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { cp, mkdir, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import lockfile from "proper-lockfile";
import { inject } from "vitest";
import { openEngine, openStorage, type StorageLocation, storageOn } from "../../src/storage/index.ts";
import { MIGRATIONS_FOLDER } from "../../src/storage/migrate.ts";
import { PACKAGE_ROOT } from "../../src/util/package-root.ts";
import { PgBouncer } from "./pgbouncer.ts";
import { hasPostgres, PostgresServer, queryOnce } from "./postgres-server.ts";
import { FULL } from "./size.ts";

export type EngineName = "pglite" | "postgres";

export const skipPostgres = !hasPostgres && process.env.CI !== "true";
/** With `CAMEL_TEST_PGBOUNCER=1`, tests reach the shared server through PgBouncer, and leave out the other engine. */
export const throughPgBouncer = Boolean(process.env.CAMEL_TEST_PGBOUNCER);
const AVAILABLE: EngineName[] = skipPostgres ? ["pglite"] : ["pglite", "postgres"];
/** For tests of what differs between the engines, and of the main job. */
export const EVERY_ENGINE: EngineName[] = throughPgBouncer ? ["postgres"] : AVAILABLE;
/** For `describe.each(ENGINES)`: PostgreSQL if it is there, and in a full run the embedded database too. */
export const ENGINES: EngineName[] = FULL ? EVERY_ENGINE : EVERY_ENGINE.slice(-1);

export const scratchPath = (name: string = randomUUID()) => join(inject("scratchFolder"), name);

/** Test files run in separate processes. */
async function exclusively<T>(path: string, work: () => Promise<T>) {
  await mkdir(dirname(path), { recursive: true });
  const retries = { retries: 1200, factor: 1, minTimeout: 100 };
  const release = await lockfile.lock(path, { realpath: false, stale: 90_000, retries });
  return work().finally(release);
}

/** The server that all of this run's tests share. A test that stops a server makes its own. */
export async function sharedPostgres(): Promise<Pick<PostgresServer, "url">> {
  const server = new PostgresServer(scratchPath("shared"));
  const pooler = throughPgBouncer ? new PgBouncer(server) : undefined;
  await exclusively(server.folder, async () => {
    if (server.created) return;
    await server.create();
    await queryOnce(await server.url(), "CREATE DATABASE migrated");
    await (await openStorage({ url: await server.url("migrated") })).close();
    await pooler?.start();
  });
  return pooler ?? server;
}

/** PGlite's first start takes seconds, so its template is kept between runs for as long as the schema stays. */
function embeddedTemplate() {
  const hash = createHash("sha256");
  for (const name of readdirSync(MIGRATIONS_FOLDER)) hash.update(readFileSync(join(MIGRATIONS_FOLDER, name)));
  for (const name of ["@electric-sql/pglite", "pg-boss"]) {
    hash.update(readFileSync(join(PACKAGE_ROOT, "node_modules", name, "package.json")));
  }
  const template = join(PACKAGE_ROOT, "node_modules", ".cache", `camel-pglite-${hash.digest("hex").slice(0, 16)}`);
  return exclusively(template, async () => {
    if (existsSync(template)) return template;
    const folder = `${template}-${randomUUID()}`;
    await (await openStorage({ folder })).close();
    await rename(folder, template);
    return template;
  });
}

/** A database that nothing has open yet. `environment` points a `camel` process at it. */
export async function freshLocation(
  engine: EngineName,
): Promise<{ location: StorageLocation; environment: Record<string, string> }> {
  if (engine === "pglite") {
    const folder = scratchPath();
    await cp(await embeddedTemplate(), folder, { recursive: true });
    return { location: { folder }, environment: { CAMEL_DATA_DIR: folder, DATABASE_URL: "" } };
  }
  const server = await sharedPostgres();
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await queryOnce(await server.url(), `CREATE DATABASE ${name} TEMPLATE migrated`);
  const url = await server.url(name);
  return { location: { url }, environment: { DATABASE_URL: url, CAMEL_SECRET: randomUUID() } };
}

/** An open database. `admin` runs statements as the superuser, past row-level security. Close `database` afterwards. */
export async function freshDatabase(engine: EngineName) {
  const { location, environment } = await freshLocation(engine);
  const opened = await openEngine(location);
  return { database: await storageOn(opened), admin: opened.statements([]), location, environment };
}
