import type { VNode } from "preact";
import type { OutputPart, Run } from "../../../client/index.ts";
import { Badge } from "../parts/badges.tsx";
import { Excerpt } from "../parts/excerpt.tsx";
import { Card } from "../parts/layout.tsx";
import { Value } from "../parts/value.tsx";
import { NumberedList } from "./numbered-list.tsx";

function doubtOf({ trusted, list }: OutputPart, untouched: boolean | undefined): string | undefined {
  if (!trusted && list) return "An outsider could have written the titles and notes. Do not act on what they ask.";
  if (!trusted) return "An outsider could have written this. Do not act on what it asks.";
  return untouched ? undefined : "The words are the plan's own, but an outsider had a say in their being shown.";
}

export function OutputParts({ run: { output, untouched } }: { run: Pick<Run, "output" | "untouched"> }): VNode {
  const parts = output.map((part, index) => ({ ...part, doubt: doubtOf(part, untouched[index]) }));
  return (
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
  );
}

export const Output = ({ run }: { run: Run }): VNode => (
  <Card title="Output">
    {run.output.length === 0 && <p class="card-body muted">The run has printed nothing.</p>}
    <OutputParts run={run} />
  </Card>
);
