/** The one statement through which a run writes its journal, variables, audit rows and status. Its SQL is in `migrations/`. */
import { FurtherRole, type RunReply, type RunStatus } from "../../../client/schemas/index.ts";
import { approversOf, isLimit, type Question } from "../../../runs/approvals/question.ts";
import type { EndedTurn } from "../../../runs/conversation/kept.ts";
import { CALL_FIELDS, packList } from "../../../runs/journal/packing.ts";
import type { Sql } from "../../../storage/index.ts";
import type { Vault } from "../../keys/keyring.ts";
import type { Batch } from "./batch.ts";
import { type HeldRun, type StopAs, sealReply } from "./records.ts";
import { sealTurn } from "./turns.ts";

/** What a run waits for: a time, or before that more mail than it has seen. */
export interface Waiting {
  readonly until: number;
  readonly mailbox?: string;
  readonly arrivalsSeen?: number;
}

/** How a replica gives up a run: ended, parked for an approval, or (`running`) queued or waiting for `leaseSeconds`. */
export interface Ending {
  readonly status: RunStatus;
  readonly reply?: RunReply;
  readonly pending?: Question;
  /** What the run leaves for its conversation. A turn that ends without it counts as lost. */
  readonly turn?: EndedTurn;
  readonly waiting?: Waiting;
}

const COMMIT_PARAMETERS = 21;
/** Like all that comes before `FROM`, it runs only if `camel_commit` gives a row. With no receipt it does nothing. */
const WRITE_AUDIT = "camel_write_audit($1, $14, $15, $16, $17, $18, $19, $20, $21)";
const COMMITTED = "FROM camel_commit($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)";

/** What some endings do besides, each with one more parameter. */
function besides(vault: Vault, planId: string, { pending = [], turn, waiting }: Partial<Ending>): [string, unknown][] {
  // No token can hold a role of any other form.
  const roles = isLimit(pending)
    ? []
    : pending.flatMap(approversOf).filter((role) => FurtherRole.safeParse(role).success);
  const calls: [string, unknown][] = [];
  if (turn) calls.push(["camel_keep_turn($1", sealTurn(vault, planId, turn)]);
  if (roles.length > 0) calls.push(["camel_ask_approvers($11", JSON.stringify([...new Set(roles)])]);
  if (waiting) calls.push(["camel_park($1", JSON.stringify(waiting)]);
  return calls;
}

const listOrNull = (rows: readonly unknown[]): string | null => (rows.length > 0 ? JSON.stringify(rows) : null);

/** Nothing, and nothing written, if the run has been taken over. */
export async function commitBatch(
  sql: Sql,
  vault: Vault,
  { ids: { plan_id, session_id, trace_id }, owner, token }: HeldRun,
  batch: Batch,
  leaseSeconds: number,
  { status, reply, pending, turn, waiting }: Partial<Ending> = {},
): Promise<{ stop_as: StopAs | null } | undefined> {
  const more = besides(vault, plan_id, { pending, turn, waiting });
  const calls = more.map(([opening], index) => `, ${opening}, $${COMMIT_PARAMETERS + index + 1})`).join("");
  const [row] = await sql.query<{ stop_as: StopAs | null }>(
    `SELECT stop AS stop_as, ${WRITE_AUDIT}${calls} ${COMMITTED}`,
    [
      plan_id,
      token,
      leaseSeconds,
      status,
      reply?.error?.code,
      reply && sealReply(vault, plan_id, reply),
      batch.writeStep,
      batch.entries.length > 0 ? vault.sealJson(`journal ${plan_id}`, `[${batch.entries}]`) : null,
      listOrNull(batch.steps),
      listOrNull(batch.variables),
      pending && reply?.approval_id,
      pending &&
        vault.seal(`approval ${reply?.approval_id}`, isLimit(pending) ? pending : packList(pending, CALL_FIELDS)),
      batch.unpackedBytes,
      session_id,
      trace_id,
      owner.address,
      ...[batch.log, batch.events, batch.groups].map((rows) => JSON.stringify(rows)),
      batch.receipt?.ids,
      batch.receipt?.tag,
      ...more.map(([, parameter]) => parameter),
    ],
  );
  return row;
}
