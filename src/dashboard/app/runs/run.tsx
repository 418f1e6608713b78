import { Download } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Run } from "../../../client/index.ts";
import { download } from "../data/download.ts";
import { useAction } from "../data/use-action.ts";
import { useLoad } from "../data/use-load.ts";
import { StatusBadge } from "../parts/badges.tsx";
import { Button } from "../parts/controls.tsx";
import { Card, Page } from "../parts/layout.tsx";
import { Await, Notice, Problem } from "../parts/states.tsx";
import { Id, Time, Verbatim } from "../parts/text.tsx";
import { Workbench } from "../researcher/workbench.tsx";
import { linkTo } from "../shell/address.ts";
import { useSession } from "../shell/session.ts";
import { nameOf } from "./list.tsx";
import { Plans } from "./plans.tsx";
import { Calls, Output } from "./results.tsx";

const BACK = { href: linkTo("runs"), label: "Runs" };
const POLL_MS = 2000;

function Standing({ run: { expired, status, error, tool_name, blocked_reason, limit } }: { run: Run }): VNode | null {
  const { me } = useSession();
  if (expired) return <Notice tone="info">This run's request, plan and output have expired, and were deleted.</Notice>;
  if (error) {
    const line = error.round ? `Plan ${error.round + 1}, line` : "Line";
    return (
      <Notice tone="danger">
        <Verbatim text={`${error.line ? `${line} ${error.line}: ` : ""}${error.message}`} />
      </Notice>
    );
  }
  const waits = status === "awaiting_approval";
  if (!waits && !blocked_reason) return null;
  return (
    <Notice tone={waits ? "warn" : "danger"}>
      {blocked_reason ? (
        <Verbatim text={`${tool_name} was blocked. ${blocked_reason}`} />
      ) : (
        (limit?.message ?? "The run waits for a decision on the calls that it has not made yet.")
      )}{" "}
      {waits && me.role === "user" && <a href={linkTo("approvals")}>Approve or deny</a>}
    </Notice>
  );
}

function RunView({ run }: { run: Run }): VNode {
  const { client, me } = useSession();
  const studies = me.role === "researcher" && run.status !== "running";
  const exporting = useAction(async () => {
    download(new Blob([JSON.stringify(await client.journal(run.plan_id))]), `${run.plan_id}.journal.json`);
  });
  return (
    <Page
      title="Run"
      heading={<Verbatim text={nameOf(run)} />}
      back={BACK}
      about={
        <span class="row">
          <StatusBadge status={run.status} /> <Time at={run.created_at} /> <Id id={run.plan_id} />
        </span>
      }
      actions={
        studies &&
        !run.expired && (
          <Button icon={Download} busy={exporting.busy} onClick={exporting.run}>
            Export journal
          </Button>
        )
      }
    >
      <Problem error={exporting.error} />
      <Standing run={run} />
      {studies && <Workbench run={run} />}
      {!run.expired && (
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
  const loaded = useLoad((client) => client.run(id), id);
  useEffect(() => {
    if (loaded.data?.status !== "running") return;
    const timer = setTimeout(loaded.reload, POLL_MS);
    return () => clearTimeout(timer);
  }, [loaded.data]);

  if (loaded.data) return <RunView run={loaded.data} />;
  return (
    <Page title="Run" back={BACK}>
      <Card>
        <Await of={loaded}>{() => null}</Await>
      </Card>
    </Page>
  );
}
