import { Download, ScrollText, SearchX } from "lucide-preact";
import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import type { AuditFilter, AuditRow } from "../../../client/index.ts";
import { download } from "../data/download.ts";
import { inWordsOf } from "../data/errors.ts";
import { valuesOf } from "../data/forms.ts";
import { useAction } from "../data/use-action.ts";
import { useLoad } from "../data/use-load.ts";
import { Badge, OutcomeBadge, RuleName } from "../parts/badges.tsx";
import { Button, Refresh } from "../parts/controls.tsx";
import { Card, Page } from "../parts/layout.tsx";
import { Pager, pageQuery } from "../parts/pager.tsx";
import { Await, Empty, Notice, Problem } from "../parts/states.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { Time } from "../parts/text.tsx";
import { linkKeepingQuery, linkTo } from "../shell/address.ts";
import { useSession } from "../shell/session.ts";
import { fateInBrief } from "../words/fates.ts";
import { FILTER_FIELDS, type Filters, filtersIn, mistakeIn } from "./filters.ts";
import { filtersOnScreen, LogFilters } from "./log-filters.tsx";
import { OtherDeciders, SenderName, senderOf } from "./senders.tsx";

const TITLE = "Audit log";

/** The rule that decided comes first. One that was searched for is shown too, since it is why the row is listed. */
function rulesOf(row: AuditRow, wanted?: string): VNode[] {
  const rules = [...new Set([row.rule, wanted])].filter((rule) => typeof rule === "string");
  return rules.map((rule) => (
    <p key={rule}>
      <RuleName rule={rule} />
    </p>
  ));
}

export const logColumns = (linkOf: (row: AuditRow) => string, wantedRule?: string): Column<AuditRow>[] => [
  {
    title: "Time and user",
    fit: "tight",
    cell: (row) => (
      <>
        <Time at={row.created_at} />
        <p class="small">{row.user_address}</p>
      </>
    ),
  },
  { title: "Outcome", fit: "tight", cell: (row) => <OutcomeBadge outcome={row.outcome} /> },
  {
    title: "Call",
    fit: "main",
    cell: (row) => (
      <>
        <a class="row-link" href={linkOf(row)}>
          <code>{row.tool_name}</code>
        </a>{" "}
        {row.held && <Badge tone="plain">held</Badge>} {row.edited && <Badge tone="plain">edited</Badge>}{" "}
        {row.trust_list_bypass && <Badge tone="info">trust list</Badge>}
        <p class="muted small">{fateInBrief(row)}</p>
      </>
    ),
  },
  { title: "Rule", cell: (row) => rulesOf(row, wantedRule) },
  {
    title: "Sender",
    cell: (row) => {
      const sender = senderOf(row);
      return sender && <SenderName sender={sender} />;
    },
  },
  { title: "Whose text", cell: (row) => <OtherDeciders row={row} /> },
];

const Nothing = ({ filters }: { filters: Filters }): VNode =>
  Object.keys(filters).length > 0 ? (
    <Empty icon={SearchX} title="No verdict matches these filters">
      An address, domain, rule or tool must match in full.
    </Empty>
  ) : (
    <Empty icon={ScrollText} title="The log is empty">
      Each tool call adds one row here before it runs.
    </Empty>
  );

function Log({ query }: { query: URLSearchParams }): VNode {
  const { client } = useSession();
  const filters = filtersIn(query);
  const filtersKey = JSON.stringify(filters);
  const form = useRef<HTMLFormElement>(null);
  const inPlainWords = inWordsOf(FILTER_FIELDS);
  const loaded = useLoad(
    (client) => client.auditLog({ ...(filters as AuditFilter), ...pageQuery(query) }).catch(inPlainWords),
    String(query),
  );
  // What is typed is applied too, so that the list shows what the file holds.
  const exporting = useAction(async (format: "csv" | "ndjson") => {
    const shown = filtersOnScreen(valuesOf(form.current as HTMLFormElement), filters);
    const entries = (of: Filters): string => String(Object.entries(of).sort());
    const response = await client.exportAuditLog({ ...(shown as AuditFilter), format }).catch(inPlainWords);
    if (entries(shown) !== entries(filters)) location.hash = linkTo("log", shown);
    download(await response.blob(), `camel-audit-log.${format}`);
  });
  // Drawn once for each filter, so that rows that arrive do not undo what is being typed.
  const fields = useMemo(() => <LogFilters key={filtersKey} filters={filters} form={form} />, [filtersKey]);
  const columns = logColumns((row) => linkKeepingQuery(`log/${row.log_id}`), filters.rule);

  return (
    <Page
      title={TITLE}
      about="One row for each verdict, newest first. It holds ids, and never the text of a mail."
      actions={
        <>
          {(["csv", "ndjson"] as const).map((format) => (
            <Button
              key={format}
              icon={Download}
              off={exporting.busy || loaded.error !== undefined}
              onClick={() => exporting.run(format)}
            >
              Export {format.toUpperCase()}
            </Button>
          ))}
          <Refresh of={loaded} />
        </>
      }
    >
      {exporting.busy && <Notice tone="info">Exporting every row that matches the filters. Keep this tab open.</Notice>}
      <Problem error={exporting.error} />
      {fields}
      <Card>
        <Await of={loaded}>
          {(page) => (
            <>
              {page.items.length > 0 ? <Table columns={columns} rows={page.items} /> : <Nothing filters={filters} />}
              <Pager path="log" query={query} page={page} />
            </>
          )}
        </Await>
      </Card>
    </Page>
  );
}

export function LogPage({ query }: { query: URLSearchParams }): VNode {
  const mistake = mistakeIn(query);
  if (mistake === undefined) return <Log query={query} />;
  return (
    <Page title={TITLE}>
      <Notice tone="danger">
        {mistake} Correct the address, or <a href={linkTo("log")}>start a new search</a>.
      </Notice>
    </Page>
  );
}
