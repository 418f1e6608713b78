/** The work of `camel token`, `migrate`, `restored` and `erase`. None loads the server. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { Address, FurtherRole, Id, Role } from "../../client/schemas/common.ts";
import { readSettings } from "../../config/environment.ts";
import { parseSettings } from "../../config/schema.ts";
import type { AccountContext, AccountRow } from "../../service/accounts/rows.ts";
import { issueToken } from "../../service/identity/tokens.ts";
import { Keyring } from "../../service/keys/keyring.ts";
import type { Storage } from "../../storage/index.ts";
import { storageLocation } from "../../storage/location.ts";
import { UsageError } from "../../util/usage-error.ts";
import { warn } from "../terminal.ts";

const names = z.string().transform((list) => list.split(",").map((name) => name.trim()));

const tokenFlags = z.object({
  tenant: Id,
  user: Address,
  role: names
    .pipe(z.array(Role))
    .refine((list) => list.length === 1 || !list.includes("genie"), "genie cannot go with another role"),
  roles: names
    .pipe(z.array(FurtherRole.refine((name) => !Role.safeParse(name).success, "must not be a built-in role")))
    .optional(),
  expires: z.string().regex(/^[1-9]\d{0,5}[smhd]$/, "must be a number and s, m, h or d, like 30m"),
});

export async function printToken(flags: unknown): Promise<void> {
  const { tenant, user, role, roles, expires } = parseSettings(tokenFlags, flags, "the flags");
  if (roles && !role.includes("user"))
    throw new UsageError("Only a person can be an approver, so --roles needs --role user.");
  const keyring = await Keyring.from(readSettings(process.env));
  const holder = { tenantId: tenant, address: user, role: role.length > 1 ? role : (role[0] as Role), roles };
  console.log(await issueToken(keyring, holder, expires));
}

export async function migrateDatabase({ json }: { json?: boolean }): Promise<void> {
  const { openStorage } = await import("../../storage/index.ts");
  const storage = await openStorage();
  await storage.close();
  const { version, applied } = storage.migrated;
  const done = applied.length > 0 ? `Applied ${applied.join(", ")}.` : "Nothing to apply.";
  console.log(json ? JSON.stringify(storage.migrated) : `${done} The database is at migration ${version}.`);
}

/** In the wrong folder these commands would make an empty database, and report success on that. */
export async function onExistingDatabase<T>(work: (storage: Storage) => Promise<T>): Promise<T> {
  const location = storageLocation(process.env);
  if ("folder" in location && !existsSync(join(location.folder, "postgres"))) {
    throw new UsageError(`There is no database in ${resolve(location.folder)}. Set CAMEL_DATA_DIR or DATABASE_URL.`);
  }
  const { openStorage } = await import("../../storage/index.ts");
  const storage = await openStorage(location);
  return work(storage).finally(() => storage.close());
}

export async function acceptRestore({ nothingLost, json }: { nothingLost?: boolean; json?: boolean }): Promise<void> {
  const { endUnfinishedWork } = await import("../../service/restore/unfinished.ts");
  const { recordOrigin } = await import("../../service/restore/origin.ts");
  const ended = await onExistingDatabase(async (storage) => {
    const counts = nothingLost ? { runs: 0, mails: 0 } : await endUnfinishedWork(storage);
    await recordOrigin(storage, storageLocation(process.env));
    return counts;
  });
  const summary = `Runs cancelled: ${ended.runs}. Unsent mails marked unknown: ${ended.mails}. The service can start.`;
  console.log(json ? JSON.stringify(ended) : summary);
}

async function revokeAll(
  given: Pick<AccountContext, "storage" | "keyring">,
  accounts: readonly AccountRow[],
): Promise<void> {
  const { loadConfig } = await import("../../config/index.ts");
  const { revoke } = await import("../../service/accounts/connect.ts");
  const { createLogger } = await import("../../service/logging.ts");
  const context = { ...given, config: await loadConfig(), log: createLogger("silent", process.stderr) };
  for (const account of accounts.filter(({ secret }) => secret)) {
    if (!(await revoke(context, account))) warn(`Access to ${account.provider} was not revoked. Withdraw it there.`);
  }
}

const eraseFlags = z.object({ tenant: Id, user: Address, json: z.boolean().optional() });

export async function erase(flags: unknown): Promise<void> {
  const { tenant, user, json } = parseSettings(eraseFlags, flags, "the flags");
  const { eraseUser } = await import("../../service/erase.ts");
  const { openAuditKeys } = await import("../../service/audit/keys.ts");
  const { accountsOf } = await import("../../service/accounts/rows.ts");
  const owner = { tenantId: tenant, address: user };
  const erased = await onExistingDatabase(async (storage) => {
    const keyring = await Keyring.from(readSettings(process.env));
    const accounts = await accountsOf({ storage }, owner);
    // First, since afterwards nobody has the tokens to revoke.
    if (accounts.length > 0) await revokeAll({ storage, keyring }, accounts);
    return eraseUser(storage, await openAuditKeys(storage, keyring), owner);
  });
  const counts = Object.entries(erased).flatMap(([store, count]) => (count > 0 ? [`${store} ${count}`] : []));
  const summary =
    counts.length > 0 ? `Erased for ${user}: ${counts.join(", ")}.` : `This tenant holds nothing of ${user}.`;
  console.log(json ? JSON.stringify(erased) : summary);
}
