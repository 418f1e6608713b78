/** One verdict, and why it was given. All of it comes from the audit row and the run's trace, which hold no values. */
import { SearchX } from "lucide-preact";
import type { VNode } from "preact";
import { isAllowed } from "../../../../policies/verdict.ts";
import type { AuditRow, CamelClient, RunTrace } from "../../../client/index.ts";
import { useLoad } from "../data/use-load.ts";
import { DataFlow } from "../graph/data-flow.tsx";
import { OutcomeBadge, RuleName, StatusBadge } from "../parts/badges.tsx";
import { Explained } from "../parts/findings.tsx";
import { Card, Details, Page } from "../parts/layout.tsx";
import { Await, Empty } from "../parts/states.tsx";
import { Id, Time, Verbatim } from "../parts/text.tsx";
import { linkTo } from "../shell/address.ts";
import { OUTCOME_WORDS } from "../words/outcomes.ts";
import { Origins } from "./origins.tsx";
import { audienceOf, RunSteps, type VerdictStep } from "./run-steps.tsx";

const BACK = { href: linkTo("log"), label: "Audit log" };

interface Event {
  readonly row: AuditRow;
  readonly trace: RunTrace;
  readonly verdict?: VerdictStep;
}

async function load(client: CamelClient, logId: string): Promise<Event | null> {
  const [row] = (await client.auditLog({ log_id: logId })).items;
  if (!row) return null;
  const trace = await client.trace(row.plan_id);
  const verdict = trace.steps.find(
    (step): step is VerdictStep => step.type === "verdict" && step.log_id === row.log_id,
  );
  return { row, trace, verdict };
}

/** A block or a proposal is not always the last word on a call. */
function sequelOf({ row, trace, verdict }: Event): string | undefined {
  if (row.outcome !== "hard_blocked" && !row.held) return undefined;
  const later = verdict ? trace.steps.slice(trace.steps.indexOf(verdict)) : [];
  if (later.some((step) => step.type === "approval" && !step.limits))
    return "The user then approved it, and the run went on. See the trace.";
  if (trace.status === "awaiting_approval") return "The call has not run. It waits for the user to approve or deny it.";
  if (trace.status === "denied") return "The user denied it. The call never ran.";
  return "The call never ran, and the run ended there.";
}

function Why({ event }: { event: Event }): VNode {
  const { rule, outcome, blocked_reason: reason } = event.row;
  const isSafe = outcome === "safe";
  const findings = event.row.findings ?? event.verdict?.findings ?? [];
  // The first finding is the row's own reason, unless it is only a note. A call that was stopped disclosed nothing.
  const others = findings.slice(isSafe ? 0 : 1).filter((finding) => isAllowed(event.row) || !isAllowed(finding));
  const sequel = sequelOf(event);
  return (
    <Card title="Why">
      <div class="card-body stack">
        {rule && !isSafe ? (
          <Explained finding={{ rule, outcome, reason: reason ?? "" }} />
        ) : (
          <p>No rule objected to this call.</p>
        )}
        {sequel && <strong>{sequel}</strong>}
        {others.length > 0 && (
          <div class="other-findings">
            <p class="muted small">{isSafe ? "What the rules noted" : "Other rules that fired"}</p>
            <ul>
              {others.map((finding, index) => (
                <li key={index}>
                  <RuleName rule={finding.rule} />
                  <p class="muted">
                    <Verbatim text={finding.reason} />
                  </p>
                </li>
              ))}
            </ul>
          </div>
        )}
      </div>
    </Card>
  );
}

const ids = (list: readonly (string | null)[]): VNode[] | undefined => {
  const given = list.filter((id) => id !== null);
  return given.length > 0 ? given.map((id) => <Id key={id} id={id} />) : undefined;
};

const Summary = ({ event: { row, trace, verdict } }: { event: Event }): VNode => (
  <Card title="Summary">
    <Details
      of={{
        Outcome: <OutcomeBadge outcome={row.outcome} />,
        User: row.user_address,
        "Sender domain": row.sender_domain && (
          <a href={linkTo("log", { sender_domain: row.sender_domain })}>{row.sender_domain}</a>
        ),
        Audience: verdict && audienceOf(verdict),
        Policy: row.policy_name,
        "The run now": <StatusBadge status={trace.status} />,
      }}
    />
  </Card>
);

const variablesHeading = ({ variables_referenced: { length }, variable_count }: AuditRow): string =>
  length < variable_count ? `Variables (first ${length} of ${variable_count})` : "Variables";

const Identifiers = ({ row }: { row: AuditRow }): VNode => (
  <Card title="Ids" actions={<a href={linkTo("log", { plan_id: row.plan_id })}>This run's rows</a>}>
    <div class="ids">
      <Details
        of={{
          "Audit row": ids([row.log_id]),
          Run: ids([row.plan_id]),
          Trace: ids([row.trace_id]),
          Session: ids([row.session_id]),
          "Source mail": ids([row.source_email_id]),
          [variablesHeading(row)]: ids(row.variables_referenced),
          Approval: ids([row.approval_id]),
          "Trust-list entries": ids(row.ciso_audit_ids),
          "Policy revision": ids([row.policy_revision]),
        }}
      />
    </div>
  </Card>
);

function Explanation({ event }: { event: Event }): VNode {
  const { row, trace, verdict } = event;
  const heading = `${row.tool_name} ${row.held ? "was proposed" : OUTCOME_WORDS[row.outcome].happened}`;
  return (
    <Page title={heading} back={BACK} about={<Time at={row.created_at} form="full" />}>
      <div class="split">
        <Why event={event} />
        <Summary event={event} />
      </div>
      <DataFlow steps={trace.steps} step={verdict?.step} />
      <div class="split loose">
        <div class="stack">
          {verdict && <Origins verdict={verdict} />}
          <RunSteps steps={trace.steps} current={verdict} />
        </div>
        <Identifiers row={row} />
      </div>
    </Page>
  );
}

export function EventPage({ id }: { id: string }): VNode {
  const loaded = useLoad((client) => load(client, id), id);
  if (loaded.data) return <Explanation event={loaded.data} />;
  return (
    <Page title="Verdict" back={BACK}>
      <Card>
        <Await of={loaded}>{() => <Empty icon={SearchX} title="The log has no row with this id" />}</Await>
      </Card>
    </Page>
  );
}
