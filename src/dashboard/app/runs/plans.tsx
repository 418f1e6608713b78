import type { VNode } from "preact";
import type { RunPlan } from "../../../client/index.ts";
import { Badge } from "../parts/badges.tsx";
import { Card } from "../parts/layout.tsx";
import { highlight } from "../researcher/highlight.tsx";

function causeOf({ code, round, line }: NonNullable<RunPlan["after"]>): string {
  const place = `line ${line} of plan ${round + 1}`;
  return code === "replan" ? `asked for on ${place}` : `after ${code} on ${place}`;
}

function Stage({ plan: { source, after }, name }: { plan: RunPlan; name: string }): VNode {
  return (
    <details class="call">
      <summary>
        {name} <span class="muted small">{after && causeOf(after)}</span>
        <span class="badges">{after?.needs_approval && <Badge tone="warn">an outsider had a say</Badge>}</span>
      </summary>
      <ol class="listing" aria-label={name}>
        {highlight(source).map((code, index) => (
          <li key={index}>
            <code>{code}</code>
          </li>
        ))}
      </ol>
    </details>
  );
}

export const Plans = ({ plans }: { plans: readonly RunPlan[] }): VNode => (
  <Card title="Plans">
    {plans.map((plan, round) => (
      <Stage key={round} plan={plan} name={`Plan ${round + 1}`} />
    ))}
  </Card>
);
