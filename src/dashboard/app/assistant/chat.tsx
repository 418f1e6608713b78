import { MessagesSquare } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Button } from "../parts/controls.tsx";
import { Await, Empty, Notice } from "../parts/states.tsx";
import { useSession } from "../shell/session.ts";
import { Composer } from "./composer.tsx";
import { useDraft } from "./drafts.ts";
import { TurnView } from "./turn.tsx";
import { useConversation } from "./use-conversation.ts";
import { standingOf } from "./words.ts";

interface Props {
  readonly conversationId: string;
  /** Called when the last turn, or its status, is another. */
  onChange(version: string): void;
}

const Welcome = (): VNode => (
  <Empty icon={MessagesSquare} title="Ask about your mail">
    The assistant can find, sum up, answer and tidy your mail. You will see what became of each thing that it does.
  </Empty>
);

export function Chat({ conversationId, onChange }: Props): VNode {
  const { me } = useSession();
  const { turns, error, refresh, showEarlier } = useConversation(conversationId);
  const [draft, setDraft] = useDraft(me, conversationId);
  const box = useRef<HTMLTextAreaElement>(null);
  const last = turns?.items.at(-1);
  const version = last && `${last.run.plan_id} ${last.run.status}`;
  useEffect(() => void (version && onChange(version)), [version]);

  function reuse(text: string): void {
    setDraft({ text: [draft.text, text].filter(Boolean).join("\n") });
    box.current?.focus();
  }

  return (
    <section class="chat" aria-labelledby="chat-title">
      <h1 id="chat-title">Assistant</h1>
      <Await of={{ data: turns, error: turns ? undefined : error, loading: false, reload: refresh }}>
        {({ items, hasMore }) => (
          <div class="turns">
            {hasMore && <Button onClick={showEarlier}>Show earlier requests</Button>}
            {items.length === 0 && <Welcome />}
            {items.map((turn) => (
              <TurnView key={turn.run.plan_id} turn={turn} isLast={turn === last} onReuse={reuse} onDecided={refresh} />
            ))}
          </div>
        )}
      </Await>
      <p class="spoken" role="status">
        {last && standingOf(last.run)}
      </p>
      {turns && (
        <Composer {...{ conversationId, turns: turns.items, draft, setDraft, box, refresh }}>
          {error !== undefined && (
            <Notice tone="warn">
              The service is not answering, so this may be out of date. The page keeps trying.
            </Notice>
          )}
        </Composer>
      )}
    </section>
  );
}
