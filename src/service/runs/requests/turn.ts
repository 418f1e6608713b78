/**
 * Starts a run as its conversation's next turn. One transaction looks at the last turn, cancels what that was waiting
 * for and inserts the new run. So on whichever replicas they arrive, of two turns only one starts, and an approval is
 * either decided before the new turn or cancelled by it. A request that is refused cancels nothing.
 */
import type { ExecuteRequest } from "../../../client/schemas/index.ts";
import { type Conversation, NEW_CONVERSATION, unexpired } from "../../../runs/conversation/conversation.ts";
import { afterLostTurn } from "../../../runs/conversation/lost-turn.ts";
import type { Sql } from "../../../storage/index.ts";
import type { Context } from "../../context.ts";
import type { Owner } from "../../identity/tokens.ts";
import { Refused } from "../../refusal.ts";
import { type HeldRun, type RunRow, readJournal, readRun, requestOf } from "../persistence/records.ts";
import { withRoomForRun } from "../persistence/room.ts";
import { readConversationAfter, sealTurn } from "../persistence/turns.ts";
import { cancelApproval, requestStop } from "./cancel.ts";
import type { Idempotency } from "./idempotency.ts";
import { insertRun } from "./insert.ts";

interface LastTurn extends Pick<RunRow, "plan_id" | "session_id" | "status"> {
  readonly turn: number;
  readonly only_proposes: boolean;
  readonly expired: boolean;
}

export interface Admission {
  /** Absent if the run was not inserted. */
  readonly run?: HeldRun;
  /** Why not, if the conversation is the reason. */
  readonly refusal?: Refused;
  /** The turn before, if it was parked. It is for this replica to end. */
  readonly superseded?: HeldRun;
}

/** Leaves the transaction, so that it is rolled back. */
class NotAdmitted extends Error {
  readonly reason: { readonly refusal?: Refused; readonly lostPlanId?: string };

  constructor(reason: NotAdmitted["reason"]) {
    super("The turn was not admitted.");
    this.reason = reason;
  }
}

const LAST_TURN = `
  SELECT plan_id, session_id, status, turn, only_proposes, expires_at <= now() AS expired FROM camel_runs
  WHERE conversation_id = $1 AND user_address = $2 ORDER BY turn DESC LIMIT 1`;

function stillRunning(planId: string): Refused {
  const message = `A turn of this conversation is still running. Wait for it, or cancel it, at /runs/${planId}.`;
  return new Refused(409, "turn-running", message, { field: "conversation_id", retryAfterSeconds: 1 });
}

/** Until the transaction ends, no other turn of this user's starts. */
export async function lockConversations(sql: Sql, address: string): Promise<void> {
  const lock = "SELECT pg_advisory_xact_lock(hashtextextended('conversations of ' || camel_tenant() || $1, 0))";
  await sql.query(lock, [address]);
}

/** The last turn, which can no longer change. */
async function closeLastTurn(sql: Sql, { ids, owner }: HeldRun): Promise<LastTurn | undefined> {
  await lockConversations(sql, owner.address);
  const [last] = await sql.query<LastTurn>(LAST_TURN, [ids.conversation_id, owner.address]);
  // Only a decision wakes a parked run, and that needs the row which is cancelled here.
  const isGoingOn =
    last?.status === "running" || (last?.status === "awaiting_approval" && !(await cancelApproval(sql, last.plan_id)));
  if (isGoingOn) throw new NotAdmitted({ refusal: stillRunning(last.plan_id) });
  return last;
}

async function conversationAfter(context: Context, sql: Sql, owner: Owner, last?: LastTurn): Promise<Conversation> {
  if (!last) return NEW_CONVERSATION;
  // The count goes on, so the planner is told that there were turns which it cannot see.
  if (last.expired) return { ...NEW_CONVERSATION, length: last.turn + 1 };
  const conversation = await readConversationAfter(sql, context.keyring.vault(owner.tenantId), last.plan_id);
  if (!conversation) throw new NotAdmitted({ lostPlanId: last.plan_id });
  return conversation;
}

/** Works out from its journal what a turn leaves that ended with no result. */
async function settleLostTurn(context: Context, { tenantId }: Owner, planId: string): Promise<void> {
  const [sql, vault] = [context.storage.tenant(tenantId), context.keyring.vault(tenantId)];
  await withRoomForRun(context, tenantId, planId, async () => {
    const row = await readRun(sql, planId);
    const request = requestOf(vault, row)?.request;
    if (!request) return;
    const conversation = afterLostTurn(request, await readJournal(sql, vault, row), context.toolsetOf(tenantId).tools);
    await sql.query("SELECT camel_keep_turn($1, $2)", [
      planId,
      sealTurn(vault, planId, { conversation, values: new Map() }),
    ]);
  });
}

export async function insertTurn(
  context: Context,
  alone: HeldRun,
  body: ExecuteRequest,
  idempotency?: Idempotency,
): Promise<Admission> {
  const { owner, ids, request } = alone;

  async function admit(sql: Sql): Promise<Admission> {
    const last = await closeLastTurn(sql, alone);
    const conversation = unexpired(await conversationAfter(context, sql, owner, last), Date.parse(request.now));
    // Such a caller's words may be an attacker's, and the names that they left would pass for the user's own.
    const onlyProposes = Boolean(
      (last?.only_proposes && !last.expired) || (body.propose && body.untouched_output_only),
    );
    const turn: HeldRun = {
      ...alone,
      ids: { ...ids, session_id: body.session_id ?? last?.session_id ?? ids.session_id },
      request: { ...request, conversation, propose: onlyProposes || request.propose },
    };
    const run = await insertRun(context, sql, turn, idempotency);
    if (!run) throw new NotAdmitted({});
    await sql.query("UPDATE camel_runs SET conversation_id = $2, turn = $3, only_proposes = $4 WHERE plan_id = $1", [
      ids.plan_id,
      ids.conversation_id,
      conversation.length,
      onlyProposes,
    ]);
    const isParked = last?.status === "awaiting_approval";
    return { run, superseded: isParked ? await requestStop(context, sql, owner, last.plan_id) : undefined };
  }

  for (let settled: string | undefined; ; ) {
    try {
      return await context.storage.asTenant(owner.tenantId, admit);
    } catch (error) {
      if (!(error instanceof NotAdmitted)) throw error;
      const { refusal, lostPlanId } = error.reason;
      if (!lostPlanId) return { refusal };
      if (lostPlanId === settled) throw new Error("What a lost turn leaves could not be kept.");
      await settleLostTurn(context, owner, lostPlanId);
      settled = lostPlanId;
    }
  }
}
