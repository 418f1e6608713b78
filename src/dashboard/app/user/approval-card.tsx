import { Check, X } from "lucide-preact";
import type { VNode } from "preact";
import { type Approval, CamelApiError, type Decision, type RunReply } from "../../../client/index.ts";
import { DELIVERY_WORDS } from "../../../tools/delivery.ts";
import { useAction } from "../data/use-action.ts";
import { Badge } from "../parts/badges.tsx";
import { Button } from "../parts/controls.tsx";
import { Notice, Problem } from "../parts/states.tsx";
import { Time, Verbatim } from "../parts/text.tsx";
import { linkTo } from "../shell/address.ts";
import { useSession } from "../shell/session.ts";
import { counted } from "../words/format.ts";
import { STATUS_WORDS } from "../words/outcomes.ts";
import { LimitReached } from "./limit-reached.tsx";
import { PendingCall } from "./pending-call.tsx";

interface Settled {
  readonly tone: "good" | "info" | "warn";
  readonly text: string;
}

function outcomeOf({ status, approval_id, calls }: RunReply): Settled {
  if (status === "denied") return { tone: "info", text: "Denied. The run has ended without it." };
  if (approval_id) return { tone: "warn", text: "Approved. The run now needs another approval: refresh to see it." };
  const notices = new Set(calls.flatMap(({ notice }) => notice ?? []));
  if (status === "completed") return { tone: "good", text: ["Approved. The run has completed.", ...notices].join(" ") };
  if (status === "running") return { tone: "info", text: "Approved. The run is going on." };
  return { tone: "warn", text: `Approved, but the run did not complete: ${STATUS_WORDS[status].label.toLowerCase()}.` };
}

const KINDS = {
  block: { tone: "danger", label: "Stopped by a rule" },
  proposal: { tone: "info", label: "Proposal" },
  limit: { tone: "warn", label: "Paused at a limit" },
} as const;

function scopeOf({ limit, calls }: Approval): string {
  if (limit) return "The rules still judge each call, and proposals still wait for you.";
  const allowed = calls.length === 1 ? "this one call" : `these ${counted(calls.length, "call")}`;
  return `Approving allows ${allowed}, exactly as shown.`;
}

/** However the run went on, the user hears whether its mail has left. */
function settledBy(run: RunReply): Settled {
  const { tone, text } = outcomeOf(run);
  const states = run.calls.flatMap(({ delivery }) => delivery?.state ?? []);
  const mails = [...new Set(states)].map(
    (state) => `${counted(states.filter((each) => each === state).length, "mail")}: ${DELIVERY_WORDS[state]}.`,
  );
  return { tone: states.every((state) => state === "sent") ? tone : "warn", text: [text, ...mails].join(" ") };
}

/** Another tab got there first, or time did. */
const isTooLate = (error: unknown): error is CamelApiError =>
  error instanceof CamelApiError && ["already-decided", "expired"].includes(error.code);

export function ApprovalCard({ approval }: { approval: Approval }): VNode {
  const { approval_id, plan_id, kind, user_intent, created_at, expires_at, calls, limit } = approval;
  const { client } = useSession();
  const deciding = useAction(async (decision: NonNullable<Decision["decision"]>): Promise<Settled> => {
    try {
      // The rest of a large job can take hours, so the page does not wait for it.
      const respondAsync = kind === "limit" && decision === "approve";
      return settledBy(await client.decide(approval_id, decision, { respondAsync }));
    } catch (error) {
      if (isTooLate(error)) return { tone: "info", text: `${error.message} Your click changed nothing.` };
      throw error;
    }
  });
  const { busy, result, error, run } = deciding;
  const off = busy || result !== undefined;

  // The buttons stay where they are once they are used. If the card went, the next one's would slide under the pointer.
  return (
    <article class="card approval">
      <header class="card-header">
        <div>
          <p class="muted small">
            You asked, <Time at={created_at} form="relative" />
          </p>
          <h2>{user_intent ? <Verbatim text={user_intent} /> : "To run a plan"}</h2>
        </div>
        <Badge tone={KINDS[kind].tone}>{KINDS[kind].label}</Badge>
      </header>
      {limit && <LimitReached limit={limit} />}
      {calls.map((call, index) => (
        <PendingCall key={index} call={call} />
      ))}
      <footer class="card-body stack">
        <div class="row end">
          <p class="muted small">
            {scopeOf(approval)} Expires <Time at={expires_at} form="relative" />.
          </p>
          <Button icon={X} look={kind === "block" ? "primary" : undefined} off={off} onClick={() => run("deny")}>
            Deny
          </Button>
          <Button icon={Check} look={kind === "block" ? undefined : "primary"} off={off} onClick={() => run("approve")}>
            Approve
          </Button>
        </div>
        {busy && <Notice tone="info">Working on it…</Notice>}
        {result && (
          <Notice tone={result.tone}>
            <Verbatim text={result.text} /> <a href={linkTo(`runs/${plan_id}`)}>See the run</a>
          </Notice>
        )}
        <Problem error={error} />
      </footer>
    </article>
  );
}
