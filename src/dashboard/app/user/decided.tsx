/** What came of a decision. It says what became of each call, and lets no status stand for "it was sent". */
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { isAction } from "../../../client/actions.ts";
import type { Approval, Call, RunReply, WaitingFor } from "../../../client/index.ts";
import { isUnderWay } from "../../../tools/delivery.ts";
import { Actions } from "../parts/actions.tsx";
import { Notice } from "../parts/states.tsx";
import { Verbatim } from "../parts/text.tsx";
import { linkTo } from "../shell/address.ts";
import { useSession } from "../shell/session.ts";
import { fateOf, isParked } from "../words/actions.ts";
import { count } from "../words/format.ts";

/** Each wait is this much longer than the last, since a run or a mail can take hours. */
const POLL_STEP_MS = 1000;
const LONGEST_POLL_MS = 30_000;

export function waitingText({ user, roles }: WaitingFor, approval: Approval): string {
  const people = [
    ...(user ? [approval.as === "user" ? "you" : approval.user] : []),
    ...roles.map((role) => `someone with the role ${role}`),
  ];
  return `None of these calls has been made yet. The run waits for ${people.join(", and for ")}.`;
}

function standingOf(run: RunReply, approval: Approval): string {
  if (run.waiting_for) return `Your decision is recorded. ${waitingText(run.waiting_for, approval)}`;
  if (isParked(run)) return "The run has stopped again, for another decision.";
  if (run.status === "running") return "The run is going on.";
  if (run.status === "denied") return "After a denial the run goes no further, so it has ended.";
  if (run.status === "blocked") return "A rule has since stopped the run.";
  if (run.status === "cancelled") return "The run was cancelled.";
  return run.status === "completed" ? "The run has ended." : "The run has since stopped on an error.";
}

/** Those that the card does not list as already done. */
function actionsSince({ done = [] }: Approval, { calls }: RunReply): Call[] {
  const lastDone = calls.flatMap(({ write }, index) => (write ? index : []))[done.length - 1] ?? -1;
  return calls.slice(lastDone + 1).filter(isAction);
}

/** An error can end a run before it comes to a call, which is then in no list. */
function neverReached({ calls }: Approval, actions: readonly Call[], { status }: RunReply): string[] {
  const missing = ["failed", "cancelled", "blocked"].includes(status) ? calls.length - actions.length : 0;
  return missing > 0 ? [`${count(missing)} not done, never reached.`] : [];
}

/** The run as it stands, with its calls in words. It is asked for again while it, or one of its mails, is on its way. */
function useLatest(reply: RunReply, mayAsk: boolean): RunReply {
  const { client } = useSession();
  const [latest, setLatest] = useState({ run: reply, asked: 0 });
  useEffect(() => {
    const { run, asked } = latest;
    const isDelivering = run.calls.some(({ delivery }) => delivery && isUnderWay(delivery.state));
    if (!mayAsk || (asked > 0 && run.status !== "running" && !isDelivering)) return;
    const ask = async (): Promise<void> =>
      setLatest({
        run: await client.run(run.plan_id).then(
          (now) => (now.expired ? run : now),
          () => run,
        ),
        asked: asked + 1,
      });
    const timer = setTimeout(ask, Math.min(asked * POLL_STEP_MS, LONGEST_POLL_MS));
    return () => clearTimeout(timer);
  }, [latest]);
  return latest.run;
}

export function Decided({ approval, reply }: { approval: Approval; reply: RunReply }): VNode {
  const isOwn = approval.as === "user";
  const run = useLatest(reply, isOwn && !reply.waiting_for);
  const actions = run.waiting_for ? [] : actionsSince(approval, run);
  const fates = actions.map((call) => fateOf(call, run));
  const tally = [...new Set(fates.map(({ text }) => text))].map(
    (text) => `${count(fates.filter((fate) => fate.text === text).length)} ${text}.`,
  );
  const wentWrong =
    fates.some(({ tone }) => !["good", "plain", "info"].includes(tone)) || ["failed", "blocked"].includes(run.status);
  return (
    <>
      <Notice tone={wentWrong ? "warn" : run.status === "completed" ? "good" : "info"}>
        <Verbatim text={[...tally, ...neverReached(approval, actions, run), standingOf(run, approval)].join(" ")} />{" "}
        {isOwn && <a href={linkTo(`runs/${run.plan_id}`)}>See the run</a>}
      </Notice>
      {actions.length > 0 && (
        <section aria-label="What became of each call">
          <Actions calls={actions} run={run} />
        </section>
      )}
    </>
  );
}
