/** The address names the conversation, as `#/assistant?conversation=ID`. With none, the page is a new one. */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useTitle } from "../parts/layout.tsx";
import { linkTo } from "../shell/address.ts";
import { useSession } from "../shell/session.ts";
import { Chat } from "./chat.tsx";
import { ConversationList } from "./conversation-list.tsx";
import { beginConversation, unbegunConversation } from "./drafts.ts";

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

export function AssistantPage({ query }: { query: URLSearchParams }): VNode {
  useTitle("Assistant");
  const { me } = useSession();
  const named = query.get("conversation")?.toLowerCase().match(UUID)?.[0];
  const id = named ?? unbegunConversation(me);
  const [version, setVersion] = useState("");

  function noteChange(latest: string): void {
    if (!named) {
      beginConversation(me);
      location.replace(linkTo("assistant", { conversation: id }));
    }
    setVersion(latest);
  }

  return (
    <div class="assistant">
      <ConversationList key={`list ${id}`} current={id} version={version} />
      <Chat key={id} conversationId={id} onChange={noteChange} />
    </div>
  );
}
