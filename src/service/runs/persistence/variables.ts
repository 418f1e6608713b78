/** Extracted values, stored so that a later intent of the same session can name them. */

import { JOURNAL_VERSION } from "../../../runs/journal/exported.ts";
import type { StoredVariable } from "../../../runs/run.ts";
import type { Sql } from "../../../storage/index.ts";
import { upgradeVariable } from "../../../upgrade/index.ts";
import type { Vault } from "../../keys/keyring.ts";
import type { HeldRun } from "./records.ts";

const VARIABLE_ID = /^var_[0-9a-f]{32}$/;

/** PostgreSQL reads 32 hex digits as a UUID. */
export const uuidOfVariable = (id: string): string => id.slice("var_".length);

export const sealVariable = (vault: Vault, variable: StoredVariable): Buffer =>
  vault.seal(variable.id, { version: JOURNAL_VERSION, ...variable });

/** An unexpired variable of the run's user and session. */
export async function loadVariable(
  sql: Sql,
  vault: Vault,
  run: HeldRun,
  id: string,
): Promise<StoredVariable | undefined> {
  if (!VARIABLE_ID.test(id)) return undefined;
  const [row] = await sql.query<{ variable: Buffer }>(
    `SELECT variable FROM camel_variables
     WHERE var_id = $1 AND user_address = $2 AND session_id = $3 AND expires_at > now()`,
    [uuidOfVariable(id), run.owner.address, run.ids.session_id],
  );
  return row && upgradeVariable(vault.open(id, row.variable));
}
