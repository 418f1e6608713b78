/** A conversation has no row of its own. It is listed by its last turn, and named by the earliest that can still be read. */
import type * as Api from "../../../client/schemas/index.ts";
import type { Context } from "../../context.ts";
import type { Owner } from "../../identity/tokens.ts";
import { iso, type PageRequest } from "../../paging.ts";
import { requestOf, UNEXPIRED } from "../persistence/records.ts";
import { readPageWithRoom, type SizedListing } from "../persistence/room.ts";

const TITLE_LENGTH = 200;

interface LastTurnRow extends Omit<Api.ConversationSummary, "title"> {
  readonly plan_id: string;
  readonly first_plan_id: string;
  readonly first_request: Buffer | null;
}

const SAME_CONVERSATION = "conversation_id = last.conversation_id AND user_address = last.user_address";
const READABLE = `NOT erased AND ${UNEXPIRED}`;

const LAST_TURNS: SizedListing<LastTurnRow> = {
  table: `(
    SELECT last.*, first.* FROM camel_runs last, LATERAL (
      SELECT plan_id AS first_plan_id, request AS first_request FROM camel_runs
      WHERE ${SAME_CONVERSATION} AND ${READABLE} ORDER BY turn LIMIT 1
    ) first
    WHERE conversation_id IS NOT NULL AND ${READABLE}
      AND NOT EXISTS (SELECT FROM camel_runs WHERE ${SAME_CONVERSATION} AND turn > last.turn)
  )`,
  // A cursor outlasts its turn's being the last.
  cursorTable: "camel_runs",
  id: "plan_id",
  columns: `plan_id, conversation_id, turn + 1 AS turns, status, first_plan_id, first_request,
    ${iso("created_at", "updated_at")}, ${iso("expires_at")}`,
  where: "seq > 0",
  bytes: "coalesce(octet_length(first_request), 0)",
};

export function listConversations(
  context: Context,
  { tenantId, address }: Owner,
  page: PageRequest,
): Promise<Api.Page<Api.ConversationSummary>> {
  const vault = context.keyring.vault(tenantId);
  return readPageWithRoom(context, tenantId, LAST_TURNS, {}, { ...page, address }, (row) => {
    const { conversation_id, turns, status, updated_at, expires_at } = row;
    const intent = requestOf(vault, { plan_id: row.first_plan_id, request: row.first_request })?.request.intent;
    const title = intent?.slice(0, TITLE_LENGTH).toWellFormed();
    return { conversation_id, title, turns, status, updated_at, expires_at };
  });
}
