/** Asks of the database what a start would, in a read-only transaction. */
import { constants, existsSync } from "node:fs";
import { access } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Settings } from "../../config/environment.ts";
import { Keyring } from "../../service/keys/keyring.ts";
import { requireKeys } from "../../service/keys/registry.ts";
import type { Session } from "../../storage/engine.ts";
import { DatabaseUnavailableError, openEngine, SERVICE_ROLE, WORKER_ROLE } from "../../storage/index.ts";
import { schemaVersions } from "../../storage/migrate.ts";
import { ok, type Result, warning } from "./finding.ts";

const OLDEST_POSTGRES = 15;
const PERMISSION_DENIED = "42501";

interface Login {
  readonly name: string;
  readonly major: number;
  readonly is_standby: boolean;
  readonly may_create: boolean | null;
  readonly may_make_roles: boolean;
  readonly has_roles: boolean;
}

const LOGIN = `
  SELECT rolname::text AS name, current_setting('server_version_num')::int / 10000 AS major,
    pg_is_in_recovery() AS is_standby, has_schema_privilege(current_schema(), 'CREATE') AS may_create,
    rolsuper OR rolcreaterole AS may_make_roles,
    (SELECT count(*) = 2 FROM pg_roles WHERE rolname = ANY ($1) AND pg_has_role(oid, 'MEMBER')) AS has_roles
  FROM pg_roles WHERE rolname = current_user`;

/** Opening the embedded database would write to it, and a running service has it locked. */
async function checkFolder(folder: string): Promise<Result> {
  let nearest = folder;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  await access(`${nearest}/.`, constants.W_OK).catch(() => {
    throw new Error(`${nearest} is no folder that can be written to. Set CAMEL_DATA_DIR or DATABASE_URL.`);
  });
  const exists = existsSync(join(folder, "postgres"));
  return ok(exists ? `Embedded, in ${folder}. It was not opened.` : `Embedded. The first start makes it in ${folder}.`);
}

async function checkServer(session: Session, settings: Settings): Promise<Result> {
  const roles = [SERVICE_ROLE, WORKER_ROLE];
  const [login] = (await session.query<Login>(LOGIN, [roles])) as [Login];
  if (login.major < OLDEST_POSTGRES)
    throw new Error(`This is PostgreSQL ${login.major}. Use ${OLDEST_POSTGRES} or later.`);
  if (login.is_standby) throw new Error("This is a read-only standby. Point DATABASE_URL at the primary.");
  const { current, version } = await schemaVersions(session).catch((error) => {
    throw error.code === PERMISSION_DENIED ? new Error(`Run: GRANT SELECT ON schemaversion TO "${login.name}"`) : error;
  });
  if (current === 0 && !login.may_create) {
    throw new Error(
      `${login.name} sees no tables and may not create any. Run \`camel migrate\` as the database's owner, and then: GRANT SELECT ON schemaversion TO "${login.name}"`,
    );
  }
  if (!login.has_roles && !(current === 0 && login.may_make_roles)) {
    const grant = `GRANT ${roles.join(", ")} TO "${login.name}"`;
    throw new Error(
      current === 0 ? `The first migration makes two roles. Give ${login.name} CREATEROLE.` : `Run: ${grant}`,
    );
  }
  if (current < version) {
    const behind = `The schema is at migration ${current} of ${version}.`;
    if (!login.may_create) throw new Error(`${behind} Run \`camel migrate\` as the database's owner.`);
    return warning(`${behind} \`camel migrate\`, or the next start, applies the rest.`);
  }
  await session.script(`SET LOCAL ROLE ${SERVICE_ROLE}; SET LOCAL ROLE ${WORKER_ROLE}`);
  await requireKeys(session, await Keyring.from(settings));
  return ok(`PostgreSQL ${login.major}, at migration ${current}.`);
}

export async function checkDatabase(settings: Settings): Promise<Result> {
  if ("folder" in settings.storage) return checkFolder(resolve(settings.storage.folder));
  const engine = await openEngine(settings.storage);
  try {
    const readOnly = [{ text: "SET TRANSACTION READ ONLY", parameters: [] }];
    return await engine.transaction(readOnly, (session) => checkServer(session, settings));
  } catch (error) {
    if (!(error instanceof DatabaseUnavailableError)) throw error;
    throw new Error(`${error.message}. Check its host, port, login, database and sslmode.`);
  } finally {
    await engine.close();
  }
}
