import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from "lucide-preact";
import type { VNode } from "preact";
import type { RunTimeline } from "../../../client/index.ts";
import { placeText } from "../../../workbench/stages.ts";
import { Button } from "../parts/controls.tsx";
import { count } from "../words/format.ts";
import { OUTCOME_WORDS } from "../words/outcomes.ts";

function describe({ step, plans }: RunTimeline): string {
  const { kind, call } = step;
  if (kind === "end") return "the end of the run";
  return call ? `${call.tool} ${OUTCOME_WORDS[call.outcome].happened}` : `before ${placeText(step, plans.length > 1)}`;
}

interface Props {
  readonly timeline: RunTimeline;
  readonly position: number;
  onMove(step: number): void;
}

export function StepSlider({ timeline, position, onMove }: Props): VNode {
  const { steps, step } = timeline;
  const last = steps - 1;
  return (
    <div class="slider">
      <div class="row">
        <Button icon={ChevronFirst} label="First step" off={position === 0} onClick={() => onMove(0)} />
        <Button icon={ChevronLeft} label="Step back" off={position === 0} onClick={() => onMove(position - 1)} />
        <Button icon={ChevronRight} label="Step forward" off={position === last} onClick={() => onMove(position + 1)} />
        <Button icon={ChevronLast} label="Last step" off={position === last} onClick={() => onMove(last)} />
      </div>
      <input
        type="range"
        aria-label="Step"
        min={1}
        max={steps}
        value={position + 1}
        onInput={({ currentTarget }) => onMove(currentTarget.valueAsNumber - 1)}
      />
      <output>
        <strong>
          Step {count(step.index + 1)} of {count(steps)}
        </strong>
        <span class="muted small">{describe(timeline)}</span>
      </output>
    </div>
  );
}
