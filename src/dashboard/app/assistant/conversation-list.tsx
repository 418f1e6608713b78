import { History, SquarePen } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ConversationSummary } from "../../../client/index.ts";
import { useLoad } from "../data/use-load.ts";
import { StatusBadge } from "../parts/badges.tsx";
import { Button } from "../parts/controls.tsx";
import { Await } from "../parts/states.tsx";
import { Time, Verbatim } from "../parts/text.tsx";
import { linkTo } from "../shell/address.ts";
import { isOpen, readNewest } from "./turns.ts";

const PAGE_SIZE = 25;

const Entry = ({ of, isCurrent }: { of: ConversationSummary; isCurrent: boolean }): VNode => (
  <li>
    <a href={linkTo("assistant", { conversation: of.conversation_id })} aria-current={isCurrent ? "page" : undefined}>
      <span class="conversation-title">
        <Verbatim text={of.title ?? "A plan, with no request"} />
      </span>
      <span class="row muted small">
        <Time at={of.updated_at} form="relative" />
        {isOpen(of) && <StatusBadge status={of.status} />}
      </span>
    </a>
  </li>
);

/** It loads again when `version` changes. On a narrow screen it is folded away until it is asked for. */
export function ConversationList({ current, version }: { current: string; version: string }): VNode {
  const [wanted, setWanted] = useState(PAGE_SIZE);
  const [isUnfolded, setUnfolded] = useState(false);
  const loaded = useLoad(
    (client) => readNewest(wanted, (page) => client.conversations(page)),
    `${wanted} ${current} ${version}`,
  );
  return (
    <nav class="conversations" aria-label="Conversations">
      <div class="row">
        <a class="button" href={linkTo("assistant")}>
          <SquarePen /> New conversation
        </a>
        <button type="button" class="button" aria-expanded={isUnfolded} onClick={() => setUnfolded(!isUnfolded)}>
          <History /> Earlier
        </button>
      </div>
      <div class="conversation-entries" data-unfolded={isUnfolded}>
        <Await of={loaded}>
          {({ items, hasMore }) => (
            <>
              <ul>
                {items.map((each) => (
                  <Entry key={each.conversation_id} of={each} isCurrent={each.conversation_id === current} />
                ))}
              </ul>
              {hasMore && <Button onClick={() => setWanted(wanted + PAGE_SIZE)}>Show older</Button>}
              <p class="muted small">A conversation stays here for 24 hours after its last request.</p>
            </>
          )}
        </Await>
      </div>
    </nav>
  );
}
