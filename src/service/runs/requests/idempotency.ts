/** A request that repeats an `Idempotency-Key` gets the first one's reply, and starts no run. */
import { hash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { ExecuteRequest, RunReply } from "../../../client/schemas/index.ts";
import type { Context } from "../../context.ts";
import type { Owner } from "../../identity/tokens.ts";
import { busy, Refused } from "../../refusal.ts";
import { idsOf, type RunRow, readReply, requestOf, UNEXPIRED, WAITING_UNTIL } from "../persistence/records.ts";
import { withRoomForRun } from "../persistence/room.ts";
import { replyFromJournal } from "../views/reply.ts";

/** Digests. The body has been through its schema, so the order of its keys makes no difference. */
export interface Idempotency {
  readonly key: string;
  readonly body: string;
}

export const idempotencyOf = (key: string, body: ExecuteRequest): Idempotency => ({
  key: hash("sha256", key, "base64url"),
  body: hash("sha256", JSON.stringify(body), "base64url"),
});

const FIND = `
  WITH lapsed AS (
    UPDATE camel_runs SET idempotency_key = NULL
    WHERE user_address = $1 AND idempotency_key = $2 AND NOT ${UNEXPIRED}
  )
  SELECT plan_id, session_id, conversation_id, trace_id, request,
    first_reply IS NOT NULL AS answered, lease_token IS NULL AS queued, ${WAITING_UNTIL}
  FROM camel_runs
  WHERE user_address = $1 AND idempotency_key = $2 AND ${UNEXPIRED}`;

/** The first answer that this key got, once there is one. Nothing, if the key is new. */
export async function firstReply(
  context: Context,
  owner: Owner,
  idempotency: Idempotency,
  { respondAsync, hasHungUp }: { respondAsync: boolean; hasHungUp(): boolean },
): Promise<RunReply | undefined> {
  const sql = context.storage.tenant(owner.tenantId);
  const vault = context.keyring.vault(owner.tenantId);
  for (let waitMs = 20; ; waitMs = Math.min(2 * waitMs, 1000)) {
    const [row] = await sql.query<RunRow & { answered: boolean; queued: boolean }>(FIND, [
      owner.address,
      idempotency.key,
    ]);
    if (!row) return undefined;
    if (requestOf(vault, row)?.bodyDigest !== idempotency.body) {
      const message = "Idempotency-Key: was used before with another body";
      throw new Refused(409, "idempotency-key-reused", message, { field: "Idempotency-Key" });
    }
    if (row.answered && !respondAsync) {
      const read = (): Promise<RunReply | undefined> => readReply(sql, vault, row.plan_id, "first_reply");
      return withRoomForRun(context, owner.tenantId, row.plan_id, read);
    }
    if (respondAsync || row.queued)
      return { ...replyFromJournal(idsOf(row), "running", []), waiting_until: row.waiting_until ?? undefined };
    if (hasHungUp() || context.active.draining) throw busy("The first request with this key is still running.");
    await sleep(waitMs);
  }
}
