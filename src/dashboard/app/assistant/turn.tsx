/** One request, its answer, and the question that it has stopped to ask. */
import { RotateCcw } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Approval } from "../../../client/index.ts";
import { Button } from "../parts/controls.tsx";
import { Notice } from "../parts/states.tsx";
import { Time, Verbatim } from "../parts/text.tsx";
import { linkTo } from "../shell/address.ts";
import { ApprovalCard } from "../user/approval-card.tsx";
import { Answer } from "./answer.tsx";
import { isOpen, type Turn } from "./turns.ts";

/** A run's next question never takes the place of the last unasked, or a second click on Approve would land on it. */
function Question({ approval, onDecided }: { approval?: Approval; onDecided(): void }): VNode | null {
  const [seen = approval?.approval_id, setSeen] = useState<string>();
  useLayoutEffect(() => setSeen(seen), [seen]);
  if (!approval) return null;
  if (approval.approval_id === seen) return <ApprovalCard key={seen} approval={approval} onDecided={onDecided} />;
  return <Button onClick={() => setSeen(approval.approval_id)}>Show the next question</Button>;
}

interface Props {
  readonly turn: Turn;
  readonly isLast: boolean;
  /** Puts the request back in the box. */
  onReuse(text: string): void;
  onDecided(): void;
}

export function TurnView({ turn: { run, approval }, isLast, onReuse, onDecided }: Props): VNode {
  const { plan_id, user_intent, created_at, status } = run;
  const element = useRef<HTMLElement>(null);
  const hasAppeared = useRef(false);

  // The answer is read from its top. Someone who has scrolled away to an earlier one is left there.
  useLayoutEffect(() => {
    const turn = element.current as HTMLElement;
    const { top } = turn.getBoundingClientRect();
    if (isLast && (!hasAppeared.current || top < innerHeight)) turn.scrollIntoView({ block: "start" });
    // The button that had the focus has gone.
    if (hasAppeared.current && document.activeElement === document.body) turn.focus({ preventScroll: true });
    hasAppeared.current = true;
  }, [status, approval?.approval_id]);

  // As it grows it moves up, clear of the box, until its top is the screen's.
  useLayoutEffect(() => {
    const turn = element.current as HTMLElement;
    const { top } = turn.getBoundingClientRect();
    if (isLast && top > 0 && top < innerHeight) turn.scrollIntoView({ block: "start" });
  }, [run.plans.length, run.calls.length]);

  return (
    <section ref={element} class="turn stack" tabIndex={-1}>
      <h2 class="request">
        <span class="spoken">You asked: </span>
        <Verbatim text={user_intent ?? (run.expired ? "An expired request" : "To run a plan")} />
      </h2>
      <Answer run={run} approval={approval} />
      {isLast && run.account_notice && (
        <Notice tone="warn">
          {run.account_notice} <a href={linkTo("accounts")}>See your accounts</a>
        </Notice>
      )}
      <Question approval={approval} onDecided={onDecided} />
      <p class="row muted small">
        <Time at={created_at} />
        <a href={linkTo(`runs/${plan_id}`)}>Details</a>
        {isLast && user_intent && !isOpen(run) && status !== "completed" && (
          <Button icon={RotateCcw} onClick={() => onReuse(user_intent)}>
            Edit and ask again
          </Button>
        )}
      </p>
    </section>
  );
}
