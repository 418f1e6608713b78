/** What became of each call on a page of the log, from the later rows and events that point back at its row. */
import { isAllowed } from "../../../policies/verdict.ts";
import type { AuditRow, Fate } from "../../client/schemas/audit.ts";
import type { Sql } from "../../storage/index.ts";
import { type DeliveryState, isUnderWay } from "../../tools/delivery.ts";

type Later = Pick<AuditRow, "fate" | "delivery" | "follows" | "followed_by">;

export type StoredRow = Omit<AuditRow, keyof Later | "decided_by_more"> & {
  /** Null in a row of an older version. */
  readonly journal_entry: number | null;
  readonly follows_entry: number | null;
  readonly skipped: "denied" | "dropped" | null;
};

type Follower = Pick<StoredRow, "log_id" | "outcome" | "held" | "skipped" | "approval_id">;

interface EventBody {
  readonly result?: "done" | "error" | "unknown";
  readonly delivery?: DeliveryState;
  readonly delivery_id?: string;
  readonly skipped?: "denied";
}

interface Run {
  readonly status: string;
  /** Oldest first. */
  readonly approvals: readonly { readonly state: string; readonly asked_at: string }[] | null;
}

/** Each of these looks up one thing for each place, which is a run and an entry of its journal. */
const forEachPlace = (select: string): string => `
  SELECT run || ' ' || entry AS place, found.* FROM unnest($1::uuid[], $2::int[]) wanted (run, entry),
    LATERAL (${select} LIMIT 1) found`;

const FOLLOWERS = forEachPlace(`
  SELECT log_id, outcome, held, skipped, approval_id FROM camel_audit_log WHERE plan_id = run AND follows_entry = entry`);
const EVENTS = forEachPlace("SELECT body FROM camel_audit_events WHERE plan_id = run AND about_entry = entry");
const FOLLOWED = `
  SELECT plan_id || ' ' || journal_entry AS place, log_id FROM camel_audit_log
  WHERE plan_id = ANY ($1::uuid[]) AND journal_entry = ANY ($2::int[])`;

const RUNS = `
  SELECT plan_id, status, (
    SELECT json_agg(json_build_object(
      'state', CASE WHEN state = 'pending' AND run.expires_at <= now() THEN 'expired' ELSE state END, 'asked_at', created_at
    ) ORDER BY seq) FROM camel_approvals WHERE plan_id = run.plan_id
  ) AS approvals
  FROM camel_runs run WHERE plan_id = ANY ($1::uuid[])`;

async function lookUp<Found>(
  sql: Sql,
  query: string,
  rows: readonly StoredRow[],
  column: "journal_entry" | "follows_entry",
): Promise<(row: StoredRow) => Found | undefined> {
  const wanted = rows.filter((row) => row[column] !== null);
  const places = [wanted.map((row) => row.plan_id), wanted.map((row) => row[column])];
  const found = wanted.length > 0 ? await sql.query<Found & { place: string }>(query, places) : [];
  const byPlace = new Map(found.map((each) => [each.place, each]));
  return (row) => byPlace.get(`${row.plan_id} ${row[column]}`);
}

async function runsOf(sql: Sql, rows: readonly StoredRow[]): Promise<Map<string, Run>> {
  const ids = [...new Set(rows.map((row) => row.plan_id))];
  const runs = ids.length > 0 ? await sql.query<Run & { plan_id: string }>(RUNS, [ids]) : [];
  return new Map(runs.map((run) => [run.plan_id, run]));
}

/** An event tells where a mail was when its call ended. The outbox may have moved on, or been erased. */
async function deliveriesOf(sql: Sql, events: readonly EventBody[]): Promise<(event?: EventBody) => Later["delivery"]> {
  const mayHaveMoved = ({ delivery, delivery_id }: EventBody): boolean =>
    !!delivery_id && !!delivery && isUnderWay(delivery);
  const ids = events.filter(mayHaveMoved).map(({ delivery_id }) => delivery_id);
  const query = "SELECT id, state FROM outbox WHERE id = ANY ($1::uuid[])";
  const mails = ids.length > 0 ? await sql.query<{ id: string; state: DeliveryState }>(query, [ids]) : [];
  const states = new Map<string | undefined, DeliveryState>(mails.map(({ id, state }) => [id, state]));
  return (event = {}) =>
    mayHaveMoved(event) ? (states.get(event.delivery_id) ?? "unknown") : (event.delivery ?? null);
}

const isStopped = (row: Pick<StoredRow, "held" | "outcome">): boolean => row.held || !isAllowed(row);

const isFinal = ({ outcome, findings }: StoredRow): boolean =>
  outcome === "error" || (findings ?? []).some((finding) => !isAllowed(finding) && !finding.approvable);

/** For a call that nothing points back at. An older version decided all of a run's pending calls at once. */
function fateByApprovals(row: StoredRow, run: Run | undefined): Fate {
  const since = (run?.approvals ?? []).filter(({ asked_at }) => Date.parse(asked_at) >= Date.parse(row.created_at));
  const isOld = row.journal_entry === null;
  const state = (isOld ? since[0] : since.at(-1))?.state;
  if (state === "approved" && isOld) return "approved";
  if (state === "denied") return "denied";
  if (state === "expired" || state === "cancelled") return "lapsed";
  if (state === "pending" || run?.status === "running") return "waiting";
  return row.held || state ? "dropped" : "stopped";
}

const RESULTS = { done: "made", error: "failed", unknown: "unknown" } as const;

function fateOf(row: StoredRow, event?: EventBody, follower?: Follower, run?: Run): Fate | null {
  if (!isStopped(row)) return event?.result ? RESULTS[event.result] : follower ? "judged_again" : null;
  const skipped = row.skipped ?? event?.skipped ?? follower?.skipped;
  if (skipped) return skipped;
  if (isFinal(row)) return "stopped";
  if (follower) return follower.approval_id && !isStopped(follower) ? "approved" : "judged_again";
  return fateByApprovals(row, run);
}

export async function fatesOf(sql: Sql, rows: readonly StoredRow[]): Promise<(row: StoredRow) => Later> {
  const eventOf = await lookUp<{ body: EventBody }>(sql, EVENTS, rows, "journal_entry");
  const open = rows.filter((row) => !eventOf(row)?.body.result);
  const followerOf = await lookUp<Follower>(sql, FOLLOWERS, open, "journal_entry");
  const followedOf = await lookUp<{ log_id: string }>(sql, FOLLOWED, rows, "follows_entry");
  const runs = await runsOf(sql, open.filter(isStopped));
  const deliveryOf = await deliveriesOf(
    sql,
    rows.flatMap((row) => eventOf(row)?.body ?? []),
  );
  return (row) => ({
    fate: fateOf(row, eventOf(row)?.body, followerOf(row), runs.get(row.plan_id)),
    delivery: deliveryOf(eventOf(row)?.body),
    follows: followedOf(row)?.log_id ?? null,
    followed_by: followerOf(row)?.log_id ?? null,
  });
}
