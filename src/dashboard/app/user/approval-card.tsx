/**
 * One parked run, for its user or an approver to decide. It needs only a session, so any page can show it. A blocked call
 * starts as denied, and no button approves it together with another.
 */
import { Check, X } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import {
  type Approval,
  type CallDecision,
  CamelApiError,
  type PendingCall as Pending,
  type RunReply,
} from "../../../client/index.ts";
import { useAction } from "../data/use-action.ts";
import { Actions } from "../parts/actions.tsx";
import { Badge } from "../parts/badges.tsx";
import { Button } from "../parts/controls.tsx";
import { Notice, Problem } from "../parts/states.tsx";
import { MailAddress, Time, Verbatim } from "../parts/text.tsx";
import { useSession } from "../shell/session.ts";
import { count, counted } from "../words/format.ts";
import { CallChoice, type Choice, firstChoice } from "./call-choice.tsx";
import { Decided, waitingText } from "./decided.tsx";
import { editedArguments } from "./edits.tsx";
import { LimitReached } from "./limit-reached.tsx";
import { isBlocked, PendingCall } from "./pending-call.tsx";

interface Props {
  readonly approval: Approval;
  /** Called once the service has taken the decision. The reply may hold another `approval_id`. */
  onDecided?(reply: RunReply): void;
}

function Kind({ approval: { kind, as, calls } }: Props): VNode {
  if (kind === "limit") return <Badge tone="warn">Paused at a limit</Badge>;
  if (as === "approver") return <Badge tone="danger">Needs your role</Badge>;
  if (!calls.some(isBlocked)) return <Badge tone="info">Proposal</Badge>;
  return <Badge tone="danger">{kind === "proposal" ? "Proposal, stopped by a rule" : "Stopped by a rule"}</Badge>;
}

function Heading({ approval }: Props): VNode {
  const { as, user, user_intent, created_at } = approval;
  return (
    <header class="card-header">
      <div>
        <p class="muted small">
          {as === "user" ? "You asked" : "A colleague's assistant asks"}, <Time at={created_at} form="relative" />
        </p>
        <h2>{as === "user" ? <Verbatim text={user_intent ?? "To run a plan"} /> : <MailAddress address={user} />}</h2>
      </div>
      <Kind approval={approval} />
    </header>
  );
}

const anchorOf = ({ approval_id }: Approval, index: number): string => `${approval_id}-${index}`;

/** Among fifty calls, three must not be missed. */
function BlockedCalls({ approval }: Props): VNode | null {
  const { calls } = approval;
  const blocked = calls.flatMap((call, index) => (isBlocked(call) ? index : []));
  if (calls.length < 2 || blocked.length === 0) return null;
  return (
    <div class="card-body row blocked-calls" data-tone="danger">
      <p>
        Blocked by a rule: {count(blocked.length)} of these {counted(calls.length, "call")}. A blocked call is denied
        unless you approve it.
      </p>
      {blocked.slice(0, 20).map((index) => (
        <Button key={index} onClick={() => document.getElementById(anchorOf(approval, index))?.focus()}>
          Call {index + 1}
        </Button>
      ))}
    </div>
  );
}

function scopeOf({ limit, calls, as }: Approval, denied: number): string {
  if (limit) return "The rules still judge each call, and proposals still wait for you.";
  if (as === "approver") return "You decide only what is shown here, and your decision is on record.";
  if (calls.length > 1 && denied > 0) return "After a denial, nothing is done but what you approve here.";
  return "You approve only what is shown. The rules judge whatever the run does after that.";
}

function decisionOf({ args }: Pending, { decision, typed }: Choice): CallDecision {
  return { decision, args: decision === "approve" ? editedArguments(args, typed) : undefined };
}

/** Another tab got there first, or time did. */
const isTooLate = (error: unknown): error is CamelApiError =>
  error instanceof CamelApiError && ["already-decided", "expired"].includes(error.code);

const inPlainWords = (error: unknown): unknown =>
  error instanceof CamelApiError && error.field === "decisions"
    ? new Error(
        `Your version of call ${/\d+/.exec(error.message)} is not one that its tool accepts. Nothing has been decided.`,
      )
    : error;

export function ApprovalCard({ approval, onDecided }: Props): VNode {
  const { approval_id, expires_at, calls, limit, done = [], waiting_for } = approval;
  const { client } = useSession();
  const [choices, setChoices] = useState(() => calls.map(firstChoice));
  const deciding = useAction(async (button: "approve" | "deny"): Promise<RunReply | string> => {
    // With one call, the button is the choice.
    const chosen = calls.length === 1 ? [{ ...choices[0], decision: button }] : choices;
    const decision =
      limit || button === "deny" ? button : calls.map((call, at) => decisionOf(call, chosen[at] as Choice));
    try {
      // The rest of a large job can take hours, so the page does not wait for it.
      const reply = await client.decide(approval_id, decision, { respondAsync: limit && button === "approve" });
      onDecided?.(reply);
      return reply;
    } catch (error) {
      if (isTooLate(error)) return `${error.message} Your click changed nothing.`;
      throw inPlainWords(error);
    }
  });
  const { busy, result, error, run } = deciding;
  const off = busy || result !== undefined;
  const hasBlock = calls.some(isBlocked);
  const approved = choices.filter(({ decision }) => decision === "approve").length;
  const denied = calls.length - approved;
  const isOneOfSeveral = calls.length > 1;
  const approveText =
    denied === 0 ? `Approve all ${count(approved)}` : `Approve ${count(approved)}, deny ${count(denied)}`;

  // The buttons stay where they are once they are used. If the card went, the next one's would slide under the pointer.
  return (
    <article class="card approval">
      <Heading approval={approval} />
      {limit && <LimitReached limit={limit} />}
      {!limit && done.length > 0 && (
        <section class="card-body" aria-label="Before it stopped">
          <h3>Before it stopped. Denying does not undo this.</h3>
          <Actions calls={done} run={{ status: "awaiting_approval" }} />
        </section>
      )}
      <BlockedCalls approval={approval} />
      {calls.map((call, index) => (
        <PendingCall
          key={index}
          id={anchorOf(approval, index)}
          call={call}
          number={isOneOfSeveral ? index + 1 : undefined}
          isOwn={approval.as === "user"}
        >
          <CallChoice
            call={call}
            name={isOneOfSeveral ? anchorOf(approval, index) : undefined}
            mayEdit={approval.as === "user"}
            choice={choices[index] as Choice}
            off={off}
            onChange={(choice) => setChoices((all) => all.with(index, choice))}
          />
        </PendingCall>
      ))}
      <footer class="card-body stack">
        <div class="row end">
          <p class="muted small">
            {scopeOf(approval, denied)} Expires <Time at={expires_at} form="relative" />.
          </p>
          <Button
            icon={X}
            look={hasBlock && !isOneOfSeveral ? "primary" : undefined}
            off={off}
            onClick={() => run("deny")}
          >
            {isOneOfSeveral ? "Deny all" : "Deny"}
          </Button>
          <Button
            icon={Check}
            look={hasBlock ? undefined : "primary"}
            off={off || (isOneOfSeveral && approved === 0)}
            onClick={() => run("approve")}
          >
            {isOneOfSeveral ? approveText : "Approve"}
          </Button>
        </div>
        {waiting_for && !off && (
          <Notice tone="info">
            <Verbatim text={waitingText(waiting_for, approval)} />
          </Notice>
        )}
        {busy && <Notice tone="info">Working on it…</Notice>}
        {typeof result === "string" && <Notice tone="info">{result}</Notice>}
        {typeof result === "object" && <Decided approval={approval} reply={result} />}
        <Problem error={error} />
      </footer>
    </article>
  );
}
