/** With no model, the demo's recorded turns are all that can be answered, and only in their order. */
import { Play } from "lucide-preact";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { useAction } from "../data/use-action.ts";
import { useLoad } from "../data/use-load.ts";
import { Button } from "../parts/controls.tsx";
import { Notice, Problem } from "../parts/states.tsx";
import { linkTo } from "../shell/address.ts";
import { useSession } from "../shell/session.ts";
import { newId } from "./drafts.ts";
import type { Turn } from "./turns.ts";

interface Props {
  readonly turns: readonly Turn[];
  start(intent: string, idempotencyKey: string): Promise<void>;
}

export function WithoutModel({ turns, start }: Props): VNode {
  const { me } = useSession();
  // Another conversation may have played them since the sign-in.
  const recorded = (useLoad((client) => client.me()).data ?? me).recorded_turns;
  // A turn is played once, however often it is clicked before the page shows it.
  const keys = useMemo(() => recorded?.map(newId) ?? [], [recorded?.length]);
  const playing = useAction((place: number) => start(recorded?.[place] as string, keys[place] as string));
  if (recorded?.length === 0) {
    return (
      <Notice tone="info">
        No model is connected. The answers in this demo were recorded, and it has played them all. Start it again to see
        them anew.
      </Notice>
    );
  }
  if (!recorded) {
    return (
      <Notice tone="warn">No model is connected to this service, so the assistant cannot answer a request.</Notice>
    );
  }

  const isRunning = turns.at(-1)?.run.status === "running";
  const follows = turns.every(
    ({ run }, place) => run.user_intent === recorded[place] && ["completed", "running"].includes(run.status),
  );
  const next = recorded[turns.length];
  return (
    <>
      <Notice tone="info">
        No model is connected, so this demo plays a recorded conversation. A model wrote the replies earlier, and
        everything else happens now. {follows && !next && "That was its last turn."}
        {!follows && <a href={linkTo("assistant")}>Play it in a new conversation</a>}
      </Notice>
      {follows && next && (
        <Button icon={Play} busy={playing.busy} off={isRunning} onClick={() => playing.run(turns.length)}>
          Recorded turn {turns.length + 1} of {recorded.length}: {next}
        </Button>
      )}
      <Problem error={playing.error} />
    </>
  );
}
