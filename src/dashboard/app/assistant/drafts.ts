/** What the user has typed stays in the tab until the service has it, so it outlasts a reload, a failure and an expired token. */
import { useState } from "preact/hooks";
import type { Identity } from "../../../client/index.ts";

export interface Draft {
  readonly text: string;
  /** Set once it has been sent, though perhaps not received. Sending it again under this key cannot start a second run. */
  readonly idempotencyKey?: string;
  /** The conversation's last run at that time. */
  readonly sentAfter?: string;
}

const PREFIX = "camel-draft ";
const keyOf = ({ tenant_id, user }: Identity, name: string): string => `${PREFIX}${tenant_id} ${user.address} ${name}`;

/** A page that is served over plain HTTP has no `crypto.randomUUID`. */
export const newId = (): string =>
  "00000000-0000-4000-8000-000000000000".replace(/0/g, () =>
    ((crypto.getRandomValues(new Uint8Array(1))[0] as number) % 16).toString(16),
  );

/** A new conversation has its id before its first turn, so a reload finds a request whose answer never came. */
export function unbegunConversation(me: Identity): string {
  const id = sessionStorage.getItem(keyOf(me, "new")) ?? newId();
  sessionStorage.setItem(keyOf(me, "new"), id);
  return id;
}

export const beginConversation = (me: Identity): void => sessionStorage.removeItem(keyOf(me, "new"));

export function useDraft(me: Identity, conversationId: string): [Draft, (draft: Draft) => void] {
  const key = keyOf(me, `in ${conversationId}`);
  const [draft, setDraft] = useState<Draft>(() => JSON.parse(sessionStorage.getItem(key) ?? '{"text":""}'));
  function save(next: Draft): void {
    setDraft(next);
    if (next.text) sessionStorage.setItem(key, JSON.stringify(next));
    else sessionStorage.removeItem(key);
  }
  return [draft, save];
}

export function forgetDrafts(): void {
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(PREFIX)) sessionStorage.removeItem(key);
}
