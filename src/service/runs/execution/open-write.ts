/**
 * The write that a run has been allowed and that has no result yet. A run makes one write at a time.
 *
 * The built-in tools write only to our own database, where the write's transaction also marks the run's row. So
 * whoever takes the run over knows whether the write was made, and can finish the call without making it twice.
 */
import { isAllowed } from "../../../../policies/verdict.ts";
import { uuidFrom } from "../../../mail/ids.ts";
import { builtinTools } from "../../../packs/index.ts";
import type { JournalEntry, ResultEntry } from "../../../runs/journal/entries.ts";
import type { Sql } from "../../../storage/index.ts";
import type { DeliveryState } from "../../../tools/delivery.ts";
import type { ClaimedRow } from "../persistence/records.ts";

export interface OpenWrite {
  readonly step: number;
  readonly tool: string;
  /** An earlier holder of the run made it. */
  readonly committed: boolean;
}

const BUILT_IN = new Map(builtinTools.map(({ name, signature }) => [name, signature]));

/** The open write after one more entry. That of an operator's tool does not count, since its fate cannot be looked up. */
export function openWriteAfter(before: OpenWrite | undefined, entry: JournalEntry): OpenWrite | undefined {
  if (entry.type === "result" && entry.step === before?.step) return undefined;
  if (entry.type !== "verdict" || entry.effect !== "write" || entry.step === undefined) return before;
  const starts = isAllowed(entry) && !entry.held && BUILT_IN.has(entry.tool);
  return starts ? { step: entry.step, tool: entry.tool, committed: false } : undefined;
}

/** Nothing if an older replica allowed the write, because it will have left no mark. */
export function openWriteIn(past: readonly JournalEntry[], row: ClaimedRow): OpenWrite | undefined {
  const write = past.reduce(openWriteAfter, undefined);
  return write?.step === row.write_allowed ? { ...write, committed: write.step === row.write_committed } : undefined;
}

/** The id of the mail or draft that the write makes, which is the same on every replica. */
export const idCreatedBy = (planId: string, { step }: OpenWrite): string => uuidFrom(`${planId} write ${step}`);

/** The result to record for a run that ends without getting back to its open write. */
export async function resultOfOpenWrite(sql: Sql, planId: string, write: OpenWrite): Promise<ResultEntry> {
  const { step, tool } = write;
  const resultOf = (answer: ResultEntry["answer"], state?: DeliveryState): ResultEntry => ({
    type: "result",
    step,
    tool,
    performed: true,
    answer,
    delivery: state && BUILT_IN.get(tool)?.delivers ? { state } : undefined,
  });
  const id = idCreatedBy(planId, write);
  const [sent] = await sql.query<{ state: string }>("SELECT state FROM outbox WHERE id = $1", [id]);
  // Only the SMTP server knows about these.
  if (sent?.state === "sending" || sent?.state === "unknown") return resultOf({ kind: "unknown" }, "unknown");
  if (!write.committed || sent?.state === "refused")
    return resultOf({ kind: "error", message: "Nothing was done." }, "refused");
  return resultOf({ kind: "value", value: null, labels: {} });
}
