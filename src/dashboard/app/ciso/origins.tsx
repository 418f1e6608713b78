import type { VNode } from "preact";
import type { SourcesTrace } from "../../../runs/journal/entries.ts";
import { FactBadges } from "../parts/badges.tsx";
import { Card } from "../parts/layout.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { describeSources } from "../words/sources.ts";
import type { VerdictStep } from "./run-steps.tsx";

interface Row {
  readonly name: VNode;
  readonly content: SourcesTrace;
  readonly choice?: SourcesTrace;
}

function Sources({ content, choice }: Row): VNode {
  const madeFrom = describeSources(content);
  const chosen = choice ? describeSources(choice).filter((line) => !madeFrom.includes(line)) : [];
  return (
    <div>
      {(madeFrom.length > 0 ? madeFrom : ["The plan"]).map((line) => (
        <p key={line}>{line}</p>
      ))}
      {chosen.length > 0 && <p class="muted small">Chosen by: {chosen.join("; ")}</p>}
    </div>
  );
}

const COLUMNS: readonly Column<Row>[] = [
  { title: "Argument", fit: "tight", cell: ({ name }) => name },
  { title: "Label", fit: "tight", cell: ({ content }) => <FactBadges facts={content} /> },
  { title: "Came from", cell: (row) => <Sources {...row} /> },
];

export function Origins({ verdict: { trace } }: { verdict: VerdictStep }): VNode {
  const rows: Row[] = Object.entries(trace.args).map(([name, label]) => ({ ...label, name: <code>{name}</code> }));
  rows.push({
    name: <span title="What decided that the call was made">Context</span>,
    content: { ...trace.context, raw: false },
  });
  return (
    <Card title="Where the call's data came from" about="By id. The values are not part of the log.">
      <Table columns={COLUMNS} rows={rows} />
    </Card>
  );
}
