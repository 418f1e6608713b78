import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Run, RunTimeline } from "../../../client/index.ts";
import { type Loaded, useLoad } from "../data/use-load.ts";
import { DataFlow } from "../graph/data-flow.tsx";
import { Card } from "../parts/layout.tsx";
import { Await } from "../parts/states.tsx";
import { PlanListing } from "./plan-listing.tsx";
import { Stages } from "./stages.tsx";
import { StepSlider } from "./step-slider.tsx";
import { Variables } from "./variables.tsx";

/** The slider moves at once. One step is fetched at a time, so a drag skips those that it merely passes. */
function useTimeline(planId: string): [Loaded<RunTimeline>, number | undefined, (step: number) => void] {
  const [wanted, setWanted] = useState<number>();
  const [asked, setAsked] = useState<number>();
  const loaded = useLoad((client) => client.timeline(planId, { step: asked }), String(asked));
  useEffect(() => {
    if (!loaded.loading) setAsked(wanted);
  }, [wanted, loaded.loading]);
  return [loaded, wanted, setWanted];
}

function Debugger({ planId }: { planId: string }): VNode {
  const [loaded, wanted, goTo] = useTimeline(planId);
  return (
    <Card title="Step through the plan" about="Replayed from the run's journal. No tool or model is called.">
      <Await of={{ ...loaded, loading: false }}>
        {(timeline) => (
          <>
            <Stages timeline={timeline} onMove={goTo} />
            <StepSlider timeline={timeline} position={wanted ?? timeline.step.index} onMove={goTo} />
            <div class="debugger">
              <PlanListing timeline={timeline} onMove={goTo} />
              <Variables step={timeline.step} />
            </div>
          </>
        )}
      </Await>
    </Card>
  );
}

/** The graph needs no values, so it is still there when the run has expired. */
export function Workbench({ run }: { run: Run }): VNode {
  const trace = useLoad((client) => client.trace(run.plan_id));
  return (
    <>
      {run.plan !== undefined && <Debugger planId={run.plan_id} />}
      <Await of={trace}>{({ steps }) => <DataFlow steps={steps} />}</Await>
    </>
  );
}
