/** A job that has stopped part of the way: what it has done, and how far an approval would let it go. */
import type { VNode } from "preact";
import type { LimitReached as Limit } from "../../../client/index.ts";
import { DELIVERY_WORDS } from "../../../tools/delivery.ts";
import { count, counted } from "../words/format.ts";

const NOUNS = {
  audienceCalls: "calls that reach other people",
  extractions: "readings by the model, each paid for",
  toolCalls: "tool calls",
} as const;

const REACHED = {
  "limit-audience-calls": "audienceCalls",
  "limit-extractions": "extractions",
  "limit-tool-calls": "toolCalls",
} as const;

export function LimitReached({ limit: { code, reached, raisesTo, done } }: { limit: Limit }): VNode {
  const raised = (Object.keys(NOUNS) as (keyof typeof NOUNS)[]).filter((name) => raisesTo[name] !== undefined);
  return (
    <div class="card-body stack pending-call">
      <h3>
        This job needs more than {count(reached)} {NOUNS[REACHED[code]]}. Go on?
      </h3>
      <dl class="arguments">
        <div>
          <dt>Done so far</dt>
          <dd>
            {done.writes.length === 0 && <p>Nothing has been sent or changed.</p>}
            {done.writes.map((write) => (
              <p key={`${write.tool} ${write.delivery}`}>
                {counted(write.count, "call")} of <code>{write.tool}</code>
                {write.delivery && `: ${DELIVERY_WORDS[write.delivery]}`}
              </p>
            ))}
            {done.extractions > 0 && <p>{counted(done.extractions, "reading")} by the model</p>}
          </dd>
        </div>
        <div>
          <dt>If you approve</dt>
          <dd>
            <p>It goes on from here, and repeats none of that. In all it may make:</p>
            {raised.map((name) => (
              <p key={name}>
                {count(raisesTo[name] ?? 0)} {NOUNS[name]}
              </p>
            ))}
          </dd>
        </div>
        <div>
          <dt>If you deny</dt>
          <dd>It ends here. What is done stays done, and a new request would start from the beginning.</dd>
        </div>
      </dl>
    </div>
  );
}
