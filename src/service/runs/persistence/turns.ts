/**
 * What each turn of a conversation leaves for later ones. A run commits it together with its reply. Each name's value
 * has a row of its own, so that a later turn loads only what its plan reads, and a row is known by its position, since
 * even a name can repeat the user's words.
 */
import type { Conversation } from "../../../runs/conversation/conversation.ts";
import type { EndedTurn, KeptValue } from "../../../runs/conversation/kept.ts";
import type { RunPorts } from "../../../runs/run.ts";
import type { Sql } from "../../../storage/index.ts";
import type { Vault } from "../../keys/keyring.ts";
import { COPIES_IN_TRANSIT, type RunShare } from "../../sharing/share.ts";
import type { HeldRun } from "./records.ts";

/** The row at position 0. */
interface TurnIndex {
  readonly conversation: Conversation;
  /** Those of the rows that follow, in order. */
  readonly values: readonly { readonly name: string; readonly bytes: number }[];
}

const placeOf = (planId: string, position: number): string => `turn ${planId} ${position}`;

/** The list that `camel_keep_turn` takes. */
export function sealTurn(vault: Vault, planId: string, { conversation, values }: Omit<EndedTurn, "number">): string {
  const rows = [...values].map(([name, value], at) => ({ name, sealed: vault.seal(placeOf(planId, at + 1), value) }));
  const index: TurnIndex = { conversation, values: rows.map(({ name, sealed }) => ({ name, bytes: sealed.length })) };
  const all = [vault.seal(placeOf(planId, 0), index), ...rows.map(({ sealed }) => sealed)];
  return JSON.stringify(all.map((sealed) => sealed.toString("base64")));
}

async function readRow<T>(sql: Sql, vault: Vault, planId: string, position: number): Promise<T | undefined> {
  const [row] = await sql.query<{ sealed: Buffer }>(
    "SELECT sealed FROM camel_turn_values WHERE plan_id = $1 AND position = $2 AND expires_at > now()",
    [planId, position],
  );
  return row && vault.open<T>(placeOf(planId, position), row.sealed);
}

/** Nothing, if the turn has expired or left nothing. */
export const readConversationAfter = async (
  sql: Sql,
  vault: Vault,
  planId: string,
): Promise<Conversation | undefined> => (await readRow<TurnIndex>(sql, vault, planId, 0))?.conversation;

/** Loads the values of the run's earlier turns. Each waits for room in its tenant's memory, and then stays counted. */
export function keptValueLoader(sql: Sql, vault: Vault, run: HeldRun, share: RunShare): RunPorts["loadKept"] {
  type Found = { readonly planId: string; readonly values: TurnIndex["values"] };
  const turns = new Map<number, Found | undefined>();

  async function find(turn: number): Promise<Found | undefined> {
    const [row] = await sql.query<{ plan_id: string }>(
      "SELECT plan_id FROM camel_runs WHERE conversation_id = $1 AND user_address = $2 AND turn = $3",
      [run.ids.conversation_id, run.owner.address, turn],
    );
    const index = row && (await readRow<TurnIndex>(sql, vault, row.plan_id, 0));
    return index && { planId: row.plan_id, values: index.values };
  }

  return async (turn, name) => {
    if (!turns.has(turn)) turns.set(turn, await find(turn));
    const found = turns.get(turn);
    const value = found?.values.find((each) => each.name === name);
    if (!found || !value) return undefined;
    const position = found.values.indexOf(value) + 1;
    const kept = await share.fetch(value.bytes, () => readRow<KeptValue>(sql, vault, found.planId, position));
    share.release(value.bytes * (COPIES_IN_TRANSIT - 1));
    return kept;
  };
}
