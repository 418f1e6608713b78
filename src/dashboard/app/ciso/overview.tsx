import { ShieldCheck } from "lucide-preact";
import type { VNode } from "preact";
import type { AuditRow, CamelClient, Overview } from "../../../client/index.ts";
import { useLoad } from "../data/use-load.ts";
import { RuleName } from "../parts/badges.tsx";
import { Choices, Refresh } from "../parts/controls.tsx";
import { Card, Page } from "../parts/layout.tsx";
import { Await, Empty } from "../parts/states.tsx";
import { Time } from "../parts/text.tsx";
import { linkTo } from "../shell/address.ts";
import { fateInBrief } from "../words/fates.ts";
import { count, counted, share } from "../words/format.ts";
import { BY_URGENCY, OUTCOME_WORDS } from "../words/outcomes.ts";
import { BUCKET_MS, OutcomeChart, totalOf } from "./outcome-chart.tsx";
import { heldFilter, Ranking } from "./ranking.tsx";

const WEEK = { name: "7d", label: "7 days", bucket: "day", buckets: 7 } as const;
const PERIODS = [
  { name: "24h", label: "24 hours", bucket: "hour", buckets: 24 },
  WEEK,
  { name: "30d", label: "30 days", bucket: "day", buckets: 30 },
  { name: "90d", label: "90 days", bucket: "day", buckets: 90 },
] as const;
const LATEST = 5;

async function load(
  client: CamelClient,
  { bucket, buckets }: (typeof PERIODS)[number],
): Promise<[Overview, AuditRow[]]> {
  const width = BUCKET_MS[bucket];
  const since = new Date((Math.floor(Date.now() / width) - buckets + 1) * width).toISOString();
  return Promise.all([
    client.overview({ since, bucket }),
    client.auditLog({ since, outcome: "hard_blocked", limit: LATEST }).then(({ items }) => items),
  ]);
}

const Totals = ({ overview: { totals, since } }: { overview: Overview }): VNode => (
  <div class="totals">
    {BY_URGENCY.map((outcome) => {
      const { tone, icon: Icon, label, meaning } = OUTCOME_WORDS[outcome];
      return (
        <a
          key={outcome}
          class="card total"
          data-tone={tone}
          href={linkTo("log", { outcome, since, held: heldFilter(outcome) })}
        >
          <span class="total-name">
            <Icon /> {label}
          </span>
          <span class="total-figure">
            <strong>{count(totals[outcome])}</strong> <span>{share(totals[outcome], totalOf(totals))}</span>
          </span>
          <span class="muted small">{meaning}</span>
        </a>
      );
    })}
  </div>
);

const LatestBlocks = ({ rows, since }: { rows: readonly AuditRow[]; since: string }): VNode => (
  <Card
    title="Latest blocks"
    about="Open one to see why."
    actions={<a href={linkTo("log", { outcome: "hard_blocked", since })}>See all</a>}
  >
    {rows.length === 0 && <Empty icon={ShieldCheck} title="Nothing was blocked in this period" />}
    <ul class="latest">
      {rows.map((row) => (
        <li key={row.log_id}>
          <a href={linkTo(`log/${row.log_id}`, { outcome: "hard_blocked", since })}>
            <RuleName rule={row.rule ?? "Blocked"} />
            <Time at={row.created_at} form="relative" />
            <span class="muted small">
              <code>{row.tool_name}</code>
              {row.fate && ` · ${fateInBrief(row)}`}
            </span>
          </a>
        </li>
      ))}
    </ul>
  </Card>
);

export function OverviewPage({ query }: { query: URLSearchParams }): VNode {
  const period = PERIODS.find(({ name }) => name === query.get("period")) ?? WEEK;
  const loaded = useLoad((client) => load(client, period), period.name);
  const choices = PERIODS.map(({ name, label }) => ({
    label,
    href: linkTo("overview", { period: name }),
    chosen: name === period.name,
  }));
  return (
    <Page
      title="Overview"
      about="Every tool call is judged before it runs. These are the verdicts."
      actions={
        <>
          <Choices label="Period" choices={choices} />
          <Refresh of={loaded} />
        </>
      }
    >
      <Await of={loaded}>
        {([overview, blocks]) => (
          <div class="stack">
            <Totals overview={overview} />
            {overview.held > 0 && (
              <p class="muted small">
                Not counted:{" "}
                <a href={linkTo("log", { held: "true", since: overview.since })}>{counted(overview.held, "call")}</a>{" "}
                that the rules allowed, but that had to wait for a decision. Each counts once it is made.
              </p>
            )}
            <div class="split">
              <OutcomeChart overview={overview} />
              <LatestBlocks rows={blocks} since={overview.since} />
            </div>
            <div class="thirds">
              <Ranking title="Top rules" filter="rule" entries={overview.rules} since={overview.since} />
              <Ranking title="Top tools" filter="tool_name" entries={overview.tools} since={overview.since} />
              <Ranking
                title="Top sender domains"
                about="By the calls that their text alone decided."
                filter="sender_domain"
                entries={overview.sender_domains}
                since={overview.since}
              />
            </div>
          </div>
        )}
      </Await>
    </Page>
  );
}
