import { Play, SearchX } from "lucide-preact";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { RunSummary } from "../../../client/index.ts";
import type { FormValues } from "../data/forms.ts";
import { useLoad } from "../data/use-load.ts";
import { Badge, StatusBadge } from "../parts/badges.tsx";
import { Refresh } from "../parts/controls.tsx";
import { Card, Page } from "../parts/layout.tsx";
import { Pager, pageQuery } from "../parts/pager.tsx";
import { Await, Empty, Notice } from "../parts/states.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { Time, Verbatim } from "../parts/text.tsx";
import { linkKeepingQuery } from "../shell/address.ts";
import { hasLapsed } from "../words/actions.ts";
import { shortId } from "../words/format.ts";
import { filtersIn, mistakeIn, RunFilters, runQueryOf } from "./filters.tsx";

export const nameOf = ({ user_intent, expired }: RunSummary): string =>
  user_intent ?? (expired ? "An expired run" : "A plan given as code");

export const RunBadge = ({ run }: { run: RunSummary }): VNode =>
  hasLapsed(run) ? <Badge tone="plain">Cancelled: approval lapsed</Badge> : <StatusBadge status={run.status} />;

const COLUMNS: readonly Column<RunSummary>[] = [
  {
    title: "Request",
    fit: "main",
    cell: (run) => (
      <a class="row-link" href={linkKeepingQuery(`runs/${run.plan_id}`)}>
        <Verbatim text={nameOf(run)} />
      </a>
    ),
  },
  { title: "Status", fit: "tight", cell: (run) => <RunBadge run={run} /> },
  { title: "Started", fit: "tight", cell: (run) => <Time at={run.created_at} /> },
  { title: "Run", fit: "tight", cell: (run) => <code class="muted">{shortId(run.plan_id)}</code> },
];

function Nothing({ filters, hasOlder }: { filters: FormValues; hasOlder: boolean }): VNode {
  if (Object.keys(filters).length === 0) {
    return (
      <Empty icon={Play} title="No runs yet">
        Each request to your assistant appears here, with what came of it.
      </Empty>
    );
  }
  return (
    <Empty
      icon={SearchX}
      title={hasOlder ? "No match so far. Choose Older to search on" : "No run matches these filters"}
    >
      {filters.q &&
        "Search reads your requests of the last 24 hours, and not mail or output. Find an older run by its date or id."}
    </Empty>
  );
}

export function RunsPage({ query }: { query: URLSearchParams }): VNode {
  const filters = filtersIn(query);
  const mistake = mistakeIn(filters);
  const loaded = useLoad(
    async (client) => (mistake ? undefined : client.runs({ ...runQueryOf(filters), ...pageQuery(query) })),
    String(query),
  );
  // Drawn once for each filter, so that rows that arrive do not undo what is being typed.
  const filtersKey = JSON.stringify(filters);
  const fields = useMemo(() => <RunFilters key={filtersKey} filters={filters} />, [filtersKey]);
  return (
    <Page
      title="Runs"
      about="Your requests, newest first. After 24 hours their words and output are deleted, and only the list of actions stays."
      actions={<Refresh of={loaded} />}
    >
      {fields}
      {mistake ? (
        <Notice tone="danger">{mistake}</Notice>
      ) : (
        <Card>
          <Await of={loaded}>
            {(page) =>
              page && (
                <>
                  {page.items.length > 0 ? (
                    <Table columns={COLUMNS} rows={page.items} />
                  ) : (
                    <Nothing filters={filters} hasOlder={page.next_cursor !== null} />
                  )}
                  <Pager path="runs" query={query} page={page} />
                </>
              )
            }
          </Await>
        </Card>
      )}
    </Page>
  );
}
