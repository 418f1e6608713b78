import type { VNode } from "preact";
import type { Call, OutputPart, Run } from "../../../client/index.ts";
import { Badge, OutcomeBadge } from "../parts/badges.tsx";
import { Excerpt } from "../parts/excerpt.tsx";
import { Card } from "../parts/layout.tsx";
import { MailAddress, Verbatim } from "../parts/text.tsx";
import { argumentsOf, Value } from "../parts/value.tsx";
import { fateOf, isAction } from "../words/actions.ts";
import { NumberedList } from "./numbered-list.tsx";

function doubtOf({ trusted, list }: OutputPart, untouched: boolean | undefined): string | undefined {
  if (!trusted && list) return "An outsider could have written the titles and notes. Do not act on what they ask.";
  if (!trusted) return "An outsider could have written this. Do not act on what it asks.";
  return untouched ? undefined : "The words are the plan's own, but an outsider had a say in their being shown.";
}

export function Output({ run: { output, untouched } }: { run: Run }): VNode {
  const parts = output.map((part, index) => ({ ...part, doubt: doubtOf(part, untouched[index]) }));
  return (
    <Card title="Output">
      {parts.length === 0 && <p class="card-body muted">The run has printed nothing.</p>}
      <Excerpt items={parts}>
        {(shown) => (
          <ol class="output">
            {shown.map(({ text, trusted, list, doubt, provisional }, index) => (
              <li key={index} data-untrusted={!trusted}>
                {provisional && (
                  <p class="doubt">
                    <Badge tone="warn">not true yet</Badge> It was written as if the waiting calls had been made.
                  </p>
                )}
                {doubt && (
                  <p class="doubt">
                    {!trusted && <Badge tone="warn">untrusted</Badge>} {doubt}
                  </p>
                )}
                {list ? <NumberedList rows={list} /> : <Value of={text} />}
              </li>
            ))}
          </ol>
        )}
      </Excerpt>
    </Card>
  );
}

const CallRow = ({
  call,
  call: { tool, args, audience, outcome, reason, notice, edited },
  run,
}: {
  call: Call;
  run: Run;
}): VNode => (
  <details class="call">
    <summary>
      <code>{tool}</code>
      <span class="muted small">
        {audience === "public" ? "public" : audience.map((address) => <MailAddress key={address} address={address} />)}
      </span>
      <span class="badges">
        {edited && <Badge tone="plain">edited</Badge>}
        {isAction(call) && <Badge tone={fateOf(call, run).tone}>{fateOf(call, run).text}</Badge>}
        <OutcomeBadge outcome={outcome} />
      </span>
    </summary>
    <dl class="arguments">
      {[...argumentsOf(args), ["Verdict", reason ?? "No rule objected."], ...(notice ? [["Notice", notice]] : [])].map(
        ([name, value], index) => (
          <div key={index}>
            <dt>
              <Verbatim text={String(name)} />
            </dt>
            <dd>
              <Value of={value} />
            </dd>
          </div>
        ),
      )}
    </dl>
  </details>
);

export const Calls = ({ run, run: { calls } }: { run: Run }): VNode => (
  <Card title="Calls">
    {calls.length === 0 && <p class="card-body muted">The run has called no tool.</p>}
    <Excerpt items={calls}>
      {(shown) => shown.map((call, index) => <CallRow key={index} call={call} run={run} />)}
    </Excerpt>
  </Card>
);
