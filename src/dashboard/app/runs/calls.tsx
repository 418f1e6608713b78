/** A run's calls: first those that change something or reach someone, and then the reads, which may be thousands. */
import type { VNode } from "preact";
import { isAction } from "../../../client/actions.ts";
import type { Run } from "../../../client/index.ts";
import { FateBadges, Sentence } from "../parts/actions.tsx";
import { OutcomeBadge } from "../parts/badges.tsx";
import { Excerpt } from "../parts/excerpt.tsx";
import { Card } from "../parts/layout.tsx";
import { MailAddress, Verbatim } from "../parts/text.tsx";
import { argumentsOf, Value } from "../parts/value.tsx";
import type { KnownCall } from "../words/actions.ts";
import { counted } from "../words/format.ts";
import { plainReason } from "../words/reasons.ts";

export const callsOf = (run: Run): readonly KnownCall[] => run.traced_calls ?? run.calls;

function Recipients({ audience }: Pick<KnownCall, "audience">): VNode {
  if (typeof audience === "number") return <>{audience > 0 && counted(audience, "recipient")}</>;
  if (audience === "public") return <>public</>;
  return (
    <>
      {audience.map((address) => (
        <MailAddress key={address} address={address} />
      ))}
    </>
  );
}

function Heading({ call }: { call: KnownCall }): VNode {
  if ("description" in call && call.description) return <Sentence of={call.description} audience={call.audience} />;
  return (
    <>
      <code>{call.tool}</code>
      <span class="muted small">
        <Recipients audience={call.audience} />
      </span>
    </>
  );
}

function detailsOf(call: KnownCall): (readonly [string, unknown])[] {
  const verdict = ["Verdict", call.reason ? plainReason(call.reason) : "No rule objected."] as const;
  if (!("args" in call)) return [verdict];
  return [
    ["Tool", call.tool],
    ...argumentsOf(call.args),
    verdict,
    ...(call.notice ? [["Notice", call.notice] as const] : []),
  ];
}

const CallRow = ({ call, run }: { call: KnownCall; run: Run }): VNode => (
  <details class="call">
    <summary>
      <Heading call={call} />
      <span class="badges">
        {isAction(call) && <FateBadges call={call} run={run} />}
        <OutcomeBadge outcome={call.outcome} />
      </span>
    </summary>
    <dl class="arguments">
      {detailsOf(call).map(([name, value], index) => (
        <div key={index}>
          <dt>
            <Verbatim text={name} />
          </dt>
          <dd>
            <Value of={value} />
          </dd>
        </div>
      ))}
    </dl>
  </details>
);

const CallList = ({ calls, run }: { calls: readonly KnownCall[]; run: Run }): VNode => (
  <Excerpt items={calls}>
    {(shown) => shown.map((call, index) => <CallRow key={index} call={call} run={run} />)}
  </Excerpt>
);

export function Calls({ run }: { run: Run }): VNode {
  const actions = callsOf(run).filter(isAction);
  const reads = callsOf(run).filter((call) => !isAction(call));
  return (
    <div class="stack">
      <Card title="Actions">
        {actions.length === 0 && (
          <p class="card-body muted">
            {run.status === "running" ? "None so far." : "The run changed and sent nothing."}
          </p>
        )}
        <CallList calls={actions} run={run} />
      </Card>
      {reads.length > 0 && (
        <Card title="Reads">
          <CallList calls={reads} run={run} />
        </Card>
      )}
    </div>
  );
}
