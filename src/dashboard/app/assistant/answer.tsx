/** The plan's words come first, and then the service's account of what happened, which those words cannot change. */
import { LoaderCircle } from "lucide-preact";
import type { VNode } from "preact";
import { isAction } from "../../../client/actions.ts";
import type { Call, Run } from "../../../client/index.ts";
import { Actions } from "../parts/actions.tsx";
import { Time, Verbatim } from "../parts/text.tsx";
import { OutputParts } from "../runs/results.tsx";
import { fateOf } from "../words/actions.ts";
import { plainReason } from "../words/reasons.ts";
import type { Turn } from "./turns.ts";
import { standingOf, stepsOf } from "./words.ts";

const Progress = ({ run }: { run: Run }): VNode => (
  <ul class="progress card-body" aria-label="Progress">
    {stepsOf(run).map((step) => (
      <li key={step} class="muted">
        {step}
      </li>
    ))}
    <li class="row">
      <LoaderCircle class="spinner" />
      <span>
        {standingOf(run)}
        {run.waiting_until && (
          <>
            , until <Time at={run.waiting_until} /> at the latest. It goes on if you leave this page.
          </>
        )}
      </span>
    </li>
  </ul>
);

function WhatHappened({ actions, run }: { actions: readonly Call[]; run: Run }): VNode {
  const fallsShort = (call: Call): boolean =>
    Boolean(call.skipped) || ["warn", "danger", "fault"].includes(fateOf(call, run).tone);
  return (
    <div class="card-body what-happened">
      <h3>What happened</h3>
      {run.output.length > 0 && actions.some(fallsShort) && (
        <p class="muted small">Not all of this has been done, whatever the answer above says.</p>
      )}
      <Actions calls={actions} run={run} />
    </div>
  );
}

const Standing = ({ run }: { run: Run }): VNode => (
  <div class="card-body">
    <p class="standing">{standingOf(run)}</p>
    {run.status === "blocked" && run.blocked_reason && (
      <p class="value muted">
        <Verbatim text={plainReason(run.blocked_reason)} />
      </p>
    )}
    {run.output.some(({ provisional }) => provisional) && (
      <p class="muted">The rest of the answer takes the waiting actions as done, so it is not shown.</p>
    )}
  </div>
);

export function Answer({ run, approval }: Turn): VNode {
  const stands = (_: unknown, index: number): boolean => !run.output[index]?.provisional;
  // A question about calls lists them itself, with those that came before.
  const actions = approval && !approval.limit ? [] : run.calls.filter(isAction);
  const isBare = run.output.length === 0 && actions.length === 0 && !run.expired;
  return (
    <div class="card answer">
      <h3 class="spoken">Answer</h3>
      {run.expired && (
        <p class="card-body muted">
          The request and its answer were deleted after 24 hours. Details still lists its actions.
        </p>
      )}
      <OutputParts run={{ output: run.output.filter(stands), untouched: run.untouched.filter(stands) }} />
      {actions.length > 0 && <WhatHappened actions={actions} run={run} />}
      {run.status === "running" ? <Progress run={run} /> : run.status !== "completed" && <Standing run={run} />}
      {run.status === "completed" && isBare && (
        <p class="card-body muted">The assistant finished with nothing to show.</p>
      )}
    </div>
  );
}
