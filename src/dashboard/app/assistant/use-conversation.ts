/** Keeps a conversation up to date. An event only says when to look again, so the page goes on working without them. */
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { CamelClient } from "../../../client/index.ts";
import { useSession } from "../shell/session.ts";
import { isOpen, mayChange, type Newest, readTurns, type Turn } from "./turns.ts";

export interface Conversation {
  /** After a failure, these are the last that were read. */
  readonly turns?: Newest<Turn>;
  readonly error?: unknown;
  refresh(): void;
  showEarlier(): void;
}

const PAGE_SIZE = 20;
const BUSY_POLL_MS = 2000;
const IDLE_POLL_MS = 10_000;
/** A large job is slow to read, and must not be read without a break. */
const REST_FOR_EACH_MS_OF_READING = 2;
const LONGEST_REST_MS = 3000;

const sleep = (ms: number): Promise<void> => new Promise((wake) => setTimeout(wake, ms));

async function listen(client: CamelClient, planId: string, signal: AbortSignal, hear: () => void): Promise<void> {
  for (; !signal.aborted; await sleep(IDLE_POLL_MS)) {
    try {
      for await (const event of client.events({ signal }))
        if (!("plan_id" in event) || event.plan_id === planId) hear();
    } catch {
      // Polling goes on meanwhile, and it is what tells the user of an outage.
    }
  }
}

function useIsVisible(): boolean {
  const [isVisible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const note = (): void => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", note);
    return () => document.removeEventListener("visibilitychange", note);
  }, []);
  return isVisible;
}

/** `id` must not change while the component lives. */
export function useConversation(id: string): Conversation {
  const { client } = useSession();
  const [state, setState] = useState<Pick<Conversation, "turns" | "error">>({});
  const reader = useRef({ wanted: PAGE_SIZE, isReading: false, isStale: false, turns: state.turns }).current;

  /** One reading at a time, so an older answer never replaces a newer one. */
  async function refresh(): Promise<void> {
    reader.isStale = true;
    if (reader.isReading) return;
    reader.isReading = true;
    while (reader.isStale) {
      reader.isStale = false;
      const began = performance.now();
      try {
        reader.turns = await readTurns(client, id, reader.wanted, reader.turns?.items ?? []);
        setState({ turns: reader.turns });
      } catch (error) {
        setState({ turns: reader.turns, error });
      }
      await sleep(Math.min(REST_FOR_EACH_MS_OF_READING * (performance.now() - began), LONGEST_REST_MS));
    }
    reader.isReading = false;
  }

  const isVisible = useIsVisible();
  useLayoutEffect(() => {
    if (isVisible || !state.turns) void refresh();
  }, [isVisible]);

  const last = state.turns?.items.at(-1)?.run;
  useEffect(() => {
    const isBusy = state.turns && (state.error !== undefined || last?.status === "running");
    if (!isVisible || !(isBusy || state.turns?.items.some(mayChange))) return;
    const timer = setTimeout(refresh, isBusy ? BUSY_POLL_MS : IDLE_POLL_MS);
    return () => clearTimeout(timer);
  }, [state, isVisible]);

  // A browser has about six connections to a host, so only a tab that is in view and has an open turn holds one.
  const followed = isVisible && last && isOpen(last) ? last.plan_id : undefined;
  useEffect(() => {
    if (!followed) return;
    const leaving = new AbortController();
    void listen(client, followed, leaving.signal, refresh);
    return () => leaving.abort();
  }, [followed]);

  function showEarlier(): void {
    reader.wanted += PAGE_SIZE;
    void refresh();
  }

  return { ...state, refresh: () => void refresh(), showEarlier };
}
