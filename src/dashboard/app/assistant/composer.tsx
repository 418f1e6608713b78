import { SendHorizontal, Square } from "lucide-preact";
import type { ComponentChildren, RefObject, TargetedKeyboardEvent, VNode } from "preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { CamelApiError } from "../../../client/index.ts";
import { onSubmit } from "../data/forms.ts";
import { useAction } from "../data/use-action.ts";
import { Button } from "../parts/controls.tsx";
import { Notice, Problem } from "../parts/states.tsx";
import { useSession } from "../shell/session.ts";
import { type Draft, newId } from "./drafts.ts";
import { WithoutModel } from "./recorded.tsx";
import type { Turn } from "./turns.ts";
import { whyNotSent } from "./words.ts";

interface Props {
  readonly conversationId: string;
  readonly turns: readonly Turn[];
  readonly draft: Draft;
  readonly box: RefObject<HTMLTextAreaElement | null>;
  /** Notices, which stay in view with the box. */
  readonly children: ComponentChildren;
  setDraft(draft: Draft): void;
  refresh(): void;
}

const NO_DRAFT = { text: "" };

/** On a touch screen, focus would bring up the keyboard, and Enter is the only way to a new line. */
const hasKeyboard = (): boolean => !matchMedia("(pointer: coarse)").matches;

/** Two names for one clock are no cause for a warning. */
function isDevicesZone(timeZone: string): boolean {
  const now = new Date();
  return now.toLocaleString("en", { timeZone }) === now.toLocaleString("en");
}

function sendOnEnter(event: TargetedKeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || !hasKeyboard()) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

export function Composer({ conversationId, turns, draft, box, children, setDraft, refresh }: Props): VNode {
  const { client, me } = useSession();
  const last = turns.at(-1)?.run;
  const isRunning = last?.status === "running";
  const focusBox = (): void => void (hasKeyboard() && box.current?.focus({ preventScroll: true }));
  // After the frame has put the focus on the page.
  useEffect(() => void setTimeout(focusBox), []);

  async function start(user_intent: string, idempotencyKey: string): Promise<void> {
    // An account that was connected since signing in may have brought tools, such as a calendar's.
    const { tools } = await client.me();
    const request = { user_intent, conversation_id: conversationId, tools_available: tools };
    await client.execute(request, { idempotencyKey, respondAsync: true }).finally(refresh);
  }

  const sending = useAction(async () => {
    const sent = { idempotencyKey: newId(), sentAfter: last?.plan_id, ...draft };
    setDraft(sent);
    await start(sent.text.trim(), sent.idempotencyKey);
    setDraft(NO_DRAFT);
  });

  // The request arrived, though its answer did not.
  const hasArrived =
    draft.idempotencyKey !== undefined && last?.plan_id !== draft.sentAfter && last?.user_intent === draft.text.trim();
  useLayoutEffect(() => void (hasArrived && setDraft(NO_DRAFT)), [hasArrived]);

  const stopping = useAction(async (planId: string) => {
    try {
      await client.cancel(planId).finally(refresh);
    } catch (error) {
      if (!(error instanceof CamelApiError && error.code === "already-ended")) throw error;
    }
    focusBox();
  });

  const canSend = draft.text.trim() !== "" && !isRunning;
  return (
    <div class="composer stack">
      {children}
      {!me.live_models && <WithoutModel turns={turns} start={start} />}
      {sending.error !== undefined && draft.idempotencyKey && (
        <Notice tone="danger">{whyNotSent(sending.error)}</Notice>
      )}
      {isRunning && <Problem error={stopping.error} />}
      <form onSubmit={onSubmit(() => canSend && sending.run())}>
        <textarea
          ref={box}
          rows={1}
          aria-label="Your request"
          aria-describedby="composer-hint"
          placeholder="Ask your assistant"
          value={draft.text}
          readOnly={sending.busy}
          onInput={({ currentTarget }) => setDraft({ text: currentTarget.value })}
          onKeyDown={sendOnEnter}
        />
        {isRunning && (
          <Button icon={Square} busy={stopping.busy} onClick={() => stopping.run(last.plan_id)}>
            Stop
          </Button>
        )}
        <Button type="submit" look="primary" icon={SendHorizontal} busy={sending.busy} off={!canSend}>
          Send
        </Button>
      </form>
      <p id="composer-hint" class="muted small">
        {last?.status === "awaiting_approval"
          ? "A new request cancels what is waiting for approval."
          : "What you type counts as your own words, so do not paste mail here."}
        {!isDevicesZone(me.user.time_zone) &&
          ` Times are taken as ${me.user.time_zone}, which is not this device's zone.`}
      </p>
    </div>
  );
}
