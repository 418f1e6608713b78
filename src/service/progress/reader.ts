/**
 * Finds what has become of one user's runs since it last looked. A run that has ended never changes, so it reads only
 * those that it knows to be open, and new ones. A tenant's runs are inserted under one lock (`camel_count_runs`), so they
 * commit in the order of `seq`, and none is passed over.
 */
import type { ProgressEvent, RunStatus, TraceStep } from "../../client/schemas/index.ts";
import type { Sql } from "../../storage/index.ts";
import { WAITING_UNTIL } from "../runs/persistence/records.ts";

/** A row's times are those at which its transaction began, which can be this long before anyone sees the row. */
export const LONGEST_COMMIT = "interval '1 minute'";

/** A large job takes thousands of steps a second, and whoever watches it needs only the latest. */
const MOST_STEPS = 100;
const LARGEST_COMMIT_BYTES = 256 * 1024;
const RUNS_PER_READ = 200;

type EventOf<Type> = Extract<ProgressEvent, { type: Type }>;
type ApprovalState = Pick<EventOf<"approval">, "approval_id" | "state">;

interface Row {
  readonly plan_id: string;
  readonly session_id: string;
  readonly conversation_id: string | null;
  readonly status: RunStatus;
  readonly waiting_until: string | null;
  readonly error_code: string | null;
  readonly approvals: ApprovalState[] | null;
  readonly last_commit: number | null;
  readonly commits: TraceStep[][] | null;
}

/** What has been told of an open run. */
interface Told {
  readonly lastCommit: number;
  /** Its `run` and `approval` events, without their ids. */
  readonly states: readonly string[];
}

const NOW = "(extract(epoch FROM now()) * 1000)::bigint";
const instant = (milliseconds: string): string => `to_timestamp(${milliseconds} / 1000.0)`;
const OWN = "user_address = $1 AND seq > 0";

/**
 * The open runs, and with a time also those that have ended since, up to a day ago. An ending sets `lease_until` to its
 * time, except that of a run whose approval expires.
 */
const CATCH_UP = `
  WITH since AS (SELECT greatest(${instant("$2::bigint")} - ${LONGEST_COMMIT}, now() - interval '1 day') AS at)
  SELECT ${NOW} AS now,
    (SELECT coalesce(max(seq), 0) FROM camel_runs WHERE ${OWN} AND created_at > now() - ${LONGEST_COMMIT}) AS last_run,
    ARRAY(SELECT plan_id::text FROM (
      SELECT plan_id, seq FROM camel_runs WHERE status = 'running' AND user_address = $1
      UNION SELECT plan_id, (SELECT seq FROM camel_runs WHERE plan_id = asked.plan_id) FROM camel_approvals asked
        WHERE state = 'pending' AND user_address = $1
      UNION SELECT plan_id, seq FROM camel_runs, since
        WHERE $2 IS NOT NULL AND ${OWN} AND created_at > at - interval '2 days'
          AND CASE error_code WHEN 'approval-expired' THEN expires_at ELSE lease_until END >= at
    ) AS found ORDER BY seq) AS plan_ids`;

const NEW_RUNS = `
  SELECT ${NOW} AS now, coalesce(max(seq), $3) AS last_run,
    coalesce(array_agg(plan_id::text ORDER BY seq), '{}') AS plan_ids
  FROM camel_runs WHERE ${OWN} AND created_at > ${instant("$2::bigint")} - ${LONGEST_COMMIT} AND seq > $3`;

interface Found {
  readonly now: number;
  readonly last_run: number;
  readonly plan_ids: string[];
}

/** `after` is the last commit whose steps were told. With none, no steps are read. */
const RUNS = `
  SELECT plan_id, run.*,
    (SELECT json_agg(json_build_object('approval_id', approval_id, 'state', state) ORDER BY seq)
     FROM camel_approvals WHERE plan_id = given.plan_id) AS approvals,
    (SELECT max(seq) FROM camel_journal WHERE plan_id = given.plan_id) AS last_commit,
    (SELECT json_agg(steps ORDER BY seq) FROM (
      SELECT seq, steps, sum(octet_length(steps::text)) OVER (ORDER BY seq DESC) AS bytes
      FROM camel_journal WHERE plan_id = given.plan_id AND seq > after ORDER BY seq DESC LIMIT ${MOST_STEPS}
    ) AS latest WHERE bytes <= ${LARGEST_COMMIT_BYTES}) AS commits
  FROM unnest($2::uuid[], $3::bigint[]) WITH ORDINALITY AS given (plan_id, after, place),
    LATERAL (
      SELECT user_address, session_id, conversation_id, status, error_code, ${WAITING_UNTIL} FROM camel_runs
      WHERE plan_id = given.plan_id OFFSET 0
    ) AS run
  WHERE user_address = $1 ORDER BY place`;

/** Fields are picked one by one: a trace shows more than its run's user is told. */
function stepEvents(id: string, { plan_id, commits }: Row): EventOf<"step">[] {
  const events = (commits ?? []).flat().flatMap((traced): EventOf<"step">[] => {
    const event = { type: "step", id, plan_id } as const;
    if (traced.type === "plan") return [{ ...event, kind: "plan" }];
    if (traced.type === "extraction") return [{ ...event, kind: "extraction", step: traced.step, line: traced.line }];
    if (traced.type === "result" || traced.type === "wait")
      return [{ ...event, kind: traced.type, step: traced.step, tool: traced.tool }];
    // A read that ran ahead of its turn has no step, and is told when its turn comes.
    if (traced.type !== "verdict" || traced.step === undefined) return [];
    const { step, line, tool, outcome, held } = traced;
    return [{ ...event, kind: "verdict", step, line, tool, outcome, held }];
  });
  return events.slice(-MOST_STEPS);
}

/** The run's own comes last, so that whoever stops at it has heard the rest. */
function stateEvents(id: string, row: Row): ProgressEvent[] {
  const { plan_id, session_id, status } = row;
  const optional = {
    conversation_id: row.conversation_id ?? undefined,
    waiting_until: row.waiting_until ?? undefined,
    error_code: row.error_code ?? undefined,
  };
  return [
    ...(row.approvals ?? []).map((approval) => ({ type: "approval" as const, id, plan_id, ...approval })),
    { type: "run", id, plan_id, session_id, status, ...optional },
  ];
}

const withoutId = (event: ProgressEvent): string => JSON.stringify({ ...event, id: undefined });

export class ProgressReader {
  /** The database's time up to which all has been told. It is the events' id, so it moves only after a whole look. */
  position: string;
  readonly #sql: Sql;
  readonly #address: string;
  readonly #open = new Map<string, Told>();
  readonly #lastEventId: string | undefined;
  #lastRun = 0;

  constructor(sql: Sql, address: string, lastEventId: string | undefined) {
    this.#sql = sql;
    this.#address = address;
    this.#lastEventId = lastEventId;
    this.position = lastEventId ?? String(Date.now());
  }

  /** States alone, and no steps. */
  async *catchUp(): AsyncGenerator<ProgressEvent> {
    const [found] = (await this.#sql.query(CATCH_UP, [this.#address, this.#lastEventId])) as [Found];
    yield* this.#read(found, null);
  }

  async *changes(): AsyncGenerator<ProgressEvent> {
    const [found] = (await this.#sql.query(NEW_RUNS, [this.#address, this.position, this.#lastRun])) as [Found];
    yield* this.#read(found, 0);
  }

  async *#read({ now, last_run, plan_ids }: Found, afterIfNew: 0 | null): AsyncGenerator<ProgressEvent> {
    const unread = [...new Set([...this.#open.keys(), ...plan_ids])];
    while (unread.length > 0) {
      const planIds = unread.splice(0, RUNS_PER_READ);
      const after = planIds.map((planId) => this.#open.get(planId)?.lastCommit ?? afterIfNew);
      for (const row of await this.#sql.query<Row>(RUNS, [this.#address, planIds, after])) yield* this.#news(row);
    }
    this.#lastRun = last_run;
    this.position = String(now);
  }

  #news(row: Row): ProgressEvent[] {
    const { plan_id, status, last_commit } = row;
    const told = this.#open.get(plan_id)?.states ?? [];
    const states = stateEvents(this.position, row);
    if (status === "running" || status === "awaiting_approval")
      this.#open.set(plan_id, { lastCommit: last_commit ?? 0, states: states.map(withoutId) });
    else this.#open.delete(plan_id);
    return [...stepEvents(this.position, row), ...states.filter((event) => !told.includes(withoutId(event)))];
  }
}
