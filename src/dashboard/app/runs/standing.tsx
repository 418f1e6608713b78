/** Why a run has not simply completed, and whether it had done anything by then. */
import type { VNode } from "preact";
import { isAllowed } from "../../../../policies/verdict.ts";
import { isAction } from "../../../client/actions.ts";
import type { Run } from "../../../client/index.ts";
import { Notice } from "../parts/states.tsx";
import { Time, Verbatim } from "../parts/text.tsx";
import { linkTo } from "../shell/address.ts";
import { useSession } from "../shell/session.ts";
import { hasLapsed, type KnownCall } from "../words/actions.ts";
import { counted } from "../words/format.ts";
import { modelFailure, plainReason } from "../words/reasons.ts";
import { callsOf } from "./calls.tsx";

/** Opening a web page is no write, but its site hears of it. */
const wasStarted = (call: KnownCall): boolean => isAllowed(call) && !call.held && !call.skipped;

function soFar(run: Run): string {
  const { length } = callsOf(run).filter((call) => isAction(call) && wasStarted(call));
  if (length === 0) return "Nothing was sent or changed.";
  return `The run did start ${counted(length, "action")}: see below for what became of ${length === 1 ? "it" : "each"}.`;
}

/** The messages that this replaces are for whoever runs the service. */
function failureOf({ error, expired }: Run): string {
  if (error?.code.startsWith("model-")) return modelFailure(error.code);
  if (!error || expired || error.code === "internal") return "The run could not be finished.";
  const line = error.round ? `Plan ${error.round + 1}, line` : "Line";
  return `${error.line ? `${line} ${error.line}: ` : ""}${error.message}`;
}

function causeOf(run: Run): string {
  const { status, tool_name, blocked_reason, limit } = run;
  const block = blocked_reason && `${tool_name} was blocked. ${plainReason(blocked_reason)}`;
  if (hasLapsed(run))
    return "It was not decided in time, so the approval lapsed, and nothing that waited for it was sent.";
  if (status === "awaiting_approval") return block ?? limit?.message ?? "The run waits for approval.";
  if (status === "blocked") return block ?? "A rule blocked the run.";
  if (status === "denied") return "What was denied has not been done.";
  return status === "cancelled" ? "The run was cancelled." : failureOf(run);
}

export function Standing({ run }: { run: Run }): VNode | null {
  const { me } = useSession();
  const { status, waiting_until } = run;
  if (waiting_until) {
    return (
      <Notice tone="info">
        The run is waiting, until <Time at={waiting_until} /> at the latest.
      </Notice>
    );
  }
  if (status === "running" || status === "completed") return null;
  const waits = status === "awaiting_approval" && !hasLapsed(run);
  const isFault = status === "blocked" || status === "failed" || status === "rejected";
  return (
    <Notice tone={isFault ? "danger" : "warn"}>
      <p>
        <Verbatim text={causeOf(run)} />
      </p>
      <p>
        {soFar(run)} {waits && me.built_in_roles.includes("user") && <a href={linkTo("approvals")}>Approve or deny</a>}
      </p>
    </Notice>
  );
}
