import type { VNode } from "preact";
import type { RunTimeline } from "../../../client/index.ts";
import { Badge } from "../parts/badges.tsx";
import { Verbatim } from "../parts/text.tsx";

const EarlierTurn = ({ turn: { number, intent, plans, ending } }: { turn: RunTimeline["turns"][number] }): VNode => (
  <details>
    <summary>
      <b>Turn {number + 1}</b> <Verbatim text={intent} />{" "}
      <span class="muted">{ending ?? "its ending is kept from the planner"}</span>
    </summary>
    {plans.map((source, round) => (
      <pre key={round}>
        <Verbatim text={source} />
      </pre>
    ))}
  </details>
);

/** What came before the step: the earlier turns, and the run's plans, each of which can be gone to. */
export function Stages({ timeline, onMove }: { timeline: RunTimeline; onMove(step: number): void }): VNode | null {
  const { turns, plans, step } = timeline;
  if (turns.length === 0 && plans.length <= 1) return null;
  return (
    <section class="stages" aria-label="Turns and plans">
      {turns.map((turn) => (
        <EarlierTurn key={turn.number} turn={turn} />
      ))}
      {plans.length > 1 &&
        plans.map(({ at, after, told }, round) => (
          <p key={round} aria-current={round === step.running}>
            <button
              type="button"
              class="badge"
              data-tone={round === step.running ? "info" : "plain"}
              title="Go to its first step"
              onClick={() => onMove(at)}
            >
              Plan {round + 1}
            </button>{" "}
            {told && <Verbatim text={`The planner was told: ${told}.`} />}{" "}
            {after?.needsApproval && <Badge tone="warn">P10: its writes need approval</Badge>}
          </p>
        ))}
    </section>
  );
}
