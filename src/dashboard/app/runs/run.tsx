import { Download, Square } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Run } from "../../../client/index.ts";
import { download } from "../data/download.ts";
import { explain, nullIfMissing } from "../data/errors.ts";
import { useAction } from "../data/use-action.ts";
import { type Loaded, useLoad } from "../data/use-load.ts";
import { Button, Refresh } from "../parts/controls.tsx";
import { Card, Page } from "../parts/layout.tsx";
import { Await, Notice, Problem } from "../parts/states.tsx";
import { Id, Time, Verbatim } from "../parts/text.tsx";
import { Workbench } from "../researcher/workbench.tsx";
import { linkKeepingQuery } from "../shell/address.ts";
import { useSession } from "../shell/session.ts";
import { Calls } from "./calls.tsx";
import { nameOf, RunBadge } from "./list.tsx";
import { Plans } from "./plans.tsx";
import { Output } from "./results.tsx";
import { Standing } from "./standing.tsx";

const POLL_MS = 2000;

const backToList = (): { href: string; label: string } => ({ href: linkKeepingQuery("runs"), label: "Runs" });

function RunView({ run, loaded }: { run: Run; loaded: Loaded<unknown> }): VNode {
  const { client, me } = useSession();
  const isRunning = run.status === "running";
  const studies = me.built_in_roles.includes("researcher") && !isRunning;
  const exporting = useAction(async () => {
    download(new Blob([JSON.stringify(await client.journal(run.plan_id))]), `${run.plan_id}.journal.json`);
  });
  const cancelling = useAction(() => client.cancel(run.plan_id).finally(loaded.reload));
  return (
    <Page
      title="Run"
      heading={<Verbatim text={nameOf(run)} />}
      back={backToList()}
      about={
        <span class="row">
          <RunBadge run={run} /> <Time at={run.created_at} /> <Id id={run.plan_id} />
        </span>
      }
      actions={
        isRunning ? (
          <Button icon={Square} look="danger" busy={cancelling.busy} onClick={cancelling.run}>
            Cancel run
          </Button>
        ) : (
          <>
            {studies && !run.expired && (
              <Button icon={Download} busy={exporting.busy} onClick={exporting.run}>
                Export journal
              </Button>
            )}
            <Refresh of={loaded} />
          </>
        )
      }
    >
      <Problem error={exporting.error ?? cancelling.error} />
      {loaded.error !== undefined && (
        <Notice tone="warn">
          This may be out of date. {explain(loaded.error)} {isRunning && "The page will keep trying."}
        </Notice>
      )}
      {isRunning && cancelling.result?.status === "running" && (
        <Notice tone="info">
          The run is stopping. It will finish the action that it has begun, and start no other.
        </Notice>
      )}
      <Standing run={run} />
      {run.expired && (
        <Notice tone="info">
          This run's request, plan and output have expired, and were deleted. Its calls are listed without their
          contents.
        </Notice>
      )}
      {studies && <Workbench run={run} />}
      {run.expired ? (
        <Calls run={run} />
      ) : (
        <div class="halves loose">
          <Output run={run} />
          <Calls run={run} />
        </div>
      )}
      {run.plans.length > 0 && <Plans plans={run.plans} />}
    </Page>
  );
}

export function RunPage({ id }: { id: string }): VNode {
  const loaded = useLoad((client) => client.run(id).catch(nullIfMissing), id);
  // It stays on screen, and polling goes on, when a later request fails.
  const latest = useRef<Run>(undefined);
  const run = loaded.data ?? latest.current;
  latest.current = run;
  useEffect(() => {
    if (loaded.loading || run?.status !== "running") return;
    const timer = setTimeout(loaded.reload, POLL_MS);
    return () => clearTimeout(timer);
  }, [loaded.loading, loaded.data, loaded.error]);

  if (run) return <RunView run={run} loaded={loaded} />;
  return (
    <Page title="Run" back={backToList()}>
      <Card>
        <Await of={loaded}>{() => <p class="card-body muted">You have no run with this id.</p>}</Await>
      </Card>
    </Page>
  );
}
