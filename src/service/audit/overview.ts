import { OUTCOMES, type Outcome } from "../../../policies/verdict.ts";
import type { Counts, Overview, OverviewQuery } from "../../client/schemas/audit.ts";
import type { Database } from "../../storage/index.ts";
import { invalid } from "../refusal.ts";

const BUCKET_MS = { hour: 3_600_000, day: 86_400_000 } as const;
const MOST_BUCKETS = 4000;
const TOP = 10;

/** Counting ranges of an index is several times faster than grouping the same rows. */
const SERIES = `
  SELECT start, wanted AS outcome, (
    SELECT count(*) FROM camel_audit_log
    WHERE outcome = wanted AND created_at >= greatest(start, $1) AND created_at < least(start + $4::text::interval, $2)
  ) AS count
  FROM unnest($3::text[]::timestamptz[]) start, unnest($5::text[]) wanted`;

/** A call that was allowed but held has not been made. If it ever is, that has a row of its own. */
const HELD = `
  SELECT date_bin($3::text::interval, created_at, 'epoch') AS start, outcome, count(*) FROM camel_audit_log
  WHERE held AND outcome IN ('safe', 'suspicious_marked') AND created_at >= $1 AND created_at < $2 GROUP BY 1, 2`;

const RANKINGS = `
  WITH counted AS (
    SELECT CASE WHEN grouping(rule) = 0 THEN 'rules' WHEN grouping(tool_name) = 0 THEN 'tools' ELSE 'senders' END AS list,
      coalesce(rule, tool_name, attributed_domain) AS name, outcome, count(*),
      count(*) FILTER (WHERE NOT attributed_verified) AS unverified
    FROM camel_audit_log
    WHERE outcome <> 'safe' AND NOT (held AND outcome = 'suspicious_marked') AND created_at >= $1 AND created_at < $2
    GROUP BY GROUPING SETS ((rule, outcome), (tool_name, outcome), (attributed_domain, outcome))
  ), ranked AS (
    SELECT list, name, json_object_agg(outcome, count) AS counts, sum(unverified)::bigint AS unverified, row_number() OVER (
      PARTITION BY list
      ORDER BY sum(count) FILTER (WHERE outcome <> 'suspicious_marked') DESC NULLS LAST, sum(count) DESC, name
    ) AS place
    FROM counted WHERE name IS NOT NULL GROUP BY list, name
  )
  SELECT list, name, counts, unverified FROM ranked WHERE place <= ${TOP} ORDER BY place`;

type Cell = { start: Date; outcome: Outcome; count: number };

const NONE_FLAGGED = { suspicious_marked: 0, hard_blocked: 0, error: 0 } as const;
const noCounts = (): Counts => ({ safe: 0, ...NONE_FLAGGED });

type Period = Pick<Overview, "since" | "until" | "bucket">;

/** The default is the last seven days. */
function periodOf(query: OverviewQuery): Period {
  const until = query.until ? new Date(query.until) : new Date(Date.now() + 1000);
  const since = query.since ? new Date(query.since) : new Date(+until - 7 * BUCKET_MS.day);
  if (since >= until) throw invalid("since", "must be before until");
  if (+since < 0 || until.getUTCFullYear() > 9999) throw invalid("since", "the period must be from 1970 to 9999");
  const bucket = query.bucket ?? (+until - +since <= 3 * BUCKET_MS.day ? "hour" : "day");
  return { since: since.toISOString(), until: until.toISOString(), bucket };
}

function bucketStarts({ since, until, bucket }: Period): string[] {
  const width = BUCKET_MS[bucket];
  const first = Math.floor(Date.parse(since) / width) * width;
  const length = Math.ceil((Date.parse(until) - first) / width);
  if (length > MOST_BUCKETS) throw invalid("since", `the period may have at most ${MOST_BUCKETS} ${bucket}s`);
  return Array.from({ length }, (_, index) => new Date(first + index * width).toISOString());
}

export async function readOverview(database: Database, tenantId: string, query: OverviewQuery): Promise<Overview> {
  const period = periodOf(query);
  const starts = bucketStarts(period);
  const read = <Row>(text: string, ...more: unknown[]): Promise<Row[]> =>
    database.asTenant(tenantId, async (sql) => {
      // Compiling these queries takes longer than running them.
      await sql.query("SET LOCAL jit = off");
      return sql.query<Row>(text, [period.since, period.until, ...more]);
    });
  const width = `${BUCKET_MS[period.bucket]} ms`;
  const [cells, held, ranked] = await Promise.all([
    read<Cell>(SERIES, starts, width, OUTCOMES),
    read<Cell>(HELD, width),
    read<{ list: string; name: string; counts: Partial<Counts>; unverified: number }>(RANKINGS),
  ]);

  const totals = noCounts();
  const series = new Map(starts.map((start) => [start, noCounts()]));
  for (const { start, outcome, count } of [...cells, ...held.map((cell) => ({ ...cell, count: -cell.count }))]) {
    (series.get(start.toISOString()) as Counts)[outcome] += count;
    totals[outcome] += count;
  }
  const top = (wanted: string): Overview["sender_domains"] =>
    ranked.flatMap(({ list, name, counts, unverified }) =>
      list === wanted ? { name, counts: { ...NONE_FLAGGED, ...counts }, unverified } : [],
    );
  const plain = (wanted: string): Overview["rules"] => top(wanted).map(({ name, counts }) => ({ name, counts }));
  return {
    ...period,
    totals,
    held: held.reduce((sum, { count }) => sum + count, 0),
    series: [...series].map(([start, counts]) => ({ start, counts })),
    rules: plain("rules"),
    tools: plain("tools"),
    sender_domains: top("senders"),
  };
}
