import type { VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { RunTimeline } from "../../../client/index.ts";
import { RuleName } from "../parts/badges.tsx";
import { Verbatim } from "../parts/text.tsx";
import { count } from "../words/format.ts";
import { BY_URGENCY, OUTCOME_WORDS } from "../words/outcomes.ts";
import { highlight } from "./highlight.tsx";

type LineVerdicts = RunTimeline["verdicts"][number];

/** One badge for each outcome on the line, which goes to the last call that had it. */
const Verdicts = ({ of: { counts, calls }, onMove }: { of: LineVerdicts; onMove(step: number): void }): VNode => (
  <span class="badges">
    {BY_URGENCY.map((outcome) => {
      const { tone, icon: Icon, label } = OUTCOME_WORDS[outcome];
      const times = counts[outcome] ?? 0;
      const call = calls.findLast((each) => each.outcome === outcome) ?? calls[0];
      if (times === 0 || !call) return null;
      return (
        <button
          key={outcome}
          type="button"
          class="badge"
          data-tone={tone}
          title="Go to this call"
          onClick={() => onMove(call.at)}
        >
          <Icon />
          {times > 1 ? `${label} ×${count(times)}` : label}
        </button>
      );
    })}
  </span>
);

function titleOf({ plans, step: { round, running } }: RunTimeline): string {
  if (plans.length <= 1) return "Plan";
  return `Plan ${round + 1} of ${plans.length}${running === round ? "" : `, in a function that plan ${running + 1} has called`}`;
}

export function PlanListing({ timeline, onMove }: { timeline: RunTimeline; onMove(step: number): void }): VNode {
  const { plans, verdicts, step } = timeline;
  const source = plans[step.round]?.source ?? "";
  const lines = useMemo(() => highlight(source), [source]);
  const byLine = new Map(verdicts.filter(({ round }) => round === step.round).map((each) => [each.line, each]));
  const currentLine = step.kind === "end" && timeline.status === "completed" ? undefined : step.line;

  const listing = useRef<HTMLOListElement>(null);
  useEffect(() => {
    const row = listing.current?.querySelector<HTMLElement>("[aria-current=true]");
    if (row) listing.current?.scrollTo({ top: row.offsetTop - listing.current.clientHeight / 2 });
  }, [currentLine, source]);

  return (
    <div>
      <h3 class="pane-title">{titleOf(timeline)}</h3>
      <ol class="listing" ref={listing} aria-label="Plan">
        {lines.map((code, index) => {
          const judged = byLine.get(index + 1);
          const objection = judged?.calls.findLast(({ rule }) => rule);
          return (
            <li key={index} aria-current={index + 1 === currentLine}>
              <code>{code}</code>
              {judged && <Verdicts of={judged} onMove={onMove} />}
              {objection?.rule && (
                <p class="objection" data-tone={OUTCOME_WORDS[objection.outcome].tone}>
                  <RuleName rule={objection.rule} /> <Verbatim text={objection.reason ?? ""} />
                  {objection.causes?.map((cause) => (
                    <span key={cause} class="cause">
                      <Verbatim text={cause} />
                    </span>
                  ))}
                </p>
              )}
            </li>
          );
        })}
      </ol>
    </div>
  );
}
