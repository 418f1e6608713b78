/** One verdict, and why it was given. All of it comes from the audit row and the run's trace, which hold no values. */
import { SearchX } from "lucide-preact";
import type { VNode } from "preact";
import { isAllowed } from "../../../../policies/verdict.ts";
import type { AuditRow, CamelClient, RunTrace } from "../../../client/index.ts";
import { nullIfMissing } from "../data/errors.ts";
import { useLoad } from "../data/use-load.ts";
import { DataFlow } from "../graph/data-flow.tsx";
import { OutcomeBadge, RuleName, StatusBadge } from "../parts/badges.tsx";
import { Explained } from "../parts/findings.tsx";
import { Card, Details, Page } from "../parts/layout.tsx";
import { Await, Empty } from "../parts/states.tsx";
import { Id, Time, Verbatim } from "../parts/text.tsx";
import { linkKeepingQuery, linkTo } from "../shell/address.ts";
import { fateInFull } from "../words/fates.ts";
import { shortId } from "../words/format.ts";
import { OUTCOME_WORDS } from "../words/outcomes.ts";
import { plainReason } from "../words/reasons.ts";
import { Origins } from "./origins.tsx";
import { audienceOf, RunSteps, type VerdictStep } from "./run-steps.tsx";
import { Deciders, SenderLink, senderOf } from "./senders.tsx";

const back = (): { href: string; label: string } => ({ href: linkKeepingQuery("log"), label: "Audit log" });

interface Event {
  readonly row: AuditRow;
  readonly trace: RunTrace;
  readonly verdict?: VerdictStep;
}

async function load(client: CamelClient, logId: string): Promise<Event | null> {
  const [row] = (await client.auditLog({ log_id: logId }).catch(nullIfMissing))?.items ?? [];
  if (!row) return null;
  const trace = await client.trace(row.plan_id);
  const verdict = trace.steps.find(
    (step): step is VerdictStep => step.type === "verdict" && step.log_id === row.log_id,
  );
  return { row, trace, verdict };
}

/** A block or a hold is not always the last word on a call. */
function Fate({ row }: { row: AuditRow }): VNode | null {
  const fate = fateInFull(row);
  if (!fate && !row.follows) return null;
  return (
    <p>
      <strong>{fate}</strong>{" "}
      {row.followed_by && <a href={linkKeepingQuery(`log/${row.followed_by}`)}>See what came of it.</a>}{" "}
      {row.follows && <a href={linkKeepingQuery(`log/${row.follows}`)}>See its earlier verdict.</a>}
    </p>
  );
}

function Why({ event }: { event: Event }): VNode {
  const { rule, outcome, blocked_reason: reason } = event.row;
  const isSafe = outcome === "safe";
  const findings = event.row.findings ?? event.verdict?.findings ?? [];
  // The first finding is the row's own reason, unless it is only a note. A call that was stopped disclosed nothing.
  const others = findings.slice(isSafe ? 0 : 1).filter((finding) => isAllowed(event.row) || !isAllowed(finding));
  return (
    <Card title="Why">
      <div class="card-body stack">
        {rule && !isSafe ? (
          <Explained finding={{ rule, outcome, reason: reason ?? "" }} />
        ) : (
          <p>No rule objected to this call.</p>
        )}
        <Fate row={event.row} />
        {others.length > 0 && (
          <div class="other-findings">
            <p class="muted small">{isSafe ? "What the rules noted" : "Other rules that fired"}</p>
            <ul>
              {others.map((finding, index) => (
                <li key={index}>
                  <RuleName rule={finding.rule} />
                  <p class="muted">
                    <Verbatim text={plainReason(finding.reason)} />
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

function Summary({ event: { row, trace, verdict } }: { event: Event }): VNode {
  const { user_address: user, record_kind, record_id, signatures, ciso_audit_ids } = row;
  const sender = senderOf(row);
  return (
    <Card title="Summary">
      <Details
        of={{
          Outcome: <OutcomeBadge outcome={row.outcome} />,
          User: user && <a href={linkTo("log", { user })}>{user}</a>,
          About: record_id && `The ${record_kind} ${shortId(record_id)}`,
          Sender: sender && <SenderLink sender={sender} />,
          Audience: verdict && audienceOf(verdict),
          Edited: row.edited && "By the user, before approving",
          "Signed by": signatures.map(({ by, role }) => `${by}, as ${role}`).join("; "),
          "Trust list":
            ciso_audit_ids.length > 0 &&
            ciso_audit_ids.map((id) => (
              <p key={id}>
                <a href={linkTo(`trust/${id}`)}>Let through by entry {shortId(id)}</a>
              </p>
            )),
          Policy: row.policy_name,
          "The run now": <StatusBadge status={trace.status} />,
        }}
      />
    </Card>
  );
}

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
          Record: row.record_id !== row.source_email_id && ids([row.record_id]),
          "Source mail": row.source_email_id && (
            <>
              <Id id={row.source_email_id} />
              <a class="small" href={linkTo("log", { source_email_id: row.source_email_id })}>
                This mail's rows
              </a>
            </>
          ),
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
  const heading = `${row.tool_name} ${row.held && isAllowed(row) ? "was held" : OUTCOME_WORDS[row.outcome].happened}`;
  return (
    <Page title={heading} back={back()} about={<Time at={row.created_at} form="full" />}>
      <div class="split">
        <div class="stack">
          <Why event={event} />
          <Deciders row={row} />
        </div>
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
    <Page title="Verdict" back={back()}>
      <Card>
        <Await of={loaded}>{() => <Empty icon={SearchX} title="The log has no row with this id" />}</Await>
      </Card>
    </Page>
  );
}
