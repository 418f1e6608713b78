/** The run is someone else's. An approver learns its status, and what became of the calls that they were shown. */
import { isDeepStrictEqual } from "node:util";
import type { Call, RunReply } from "../../../client/schemas/index.ts";
import type { VerdictEntry } from "../../../runs/journal/entries.ts";

/** Fields are picked one by one, so that a new one stays out until it is. */
export function replyToApprover(reply: RunReply, shown: readonly VerdictEntry[]): RunReply {
  const { plan_id, session_id, trace_id, status, waiting_for } = reply;
  const unmatched = [...reply.calls];
  // From the end, since the run may have made an equal call before it parked.
  const calls = shown.toReversed().flatMap(({ tool, args, sent = args, audience }): Call[] => {
    const isShown = (call: Call): boolean =>
      call.tool === tool && isDeepStrictEqual([call.args, call.audience], [sent, audience]);
    const index = unmatched.findLastIndex(isShown);
    return (index < 0 ? [] : unmatched.splice(index, 1)).map(({ outcome, held, skipped, write, delivery }) => ({
      tool,
      args: sent,
      audience,
      outcome,
      held,
      skipped,
      write,
      delivery: delivery && { state: delivery.state },
    }));
  });
  const nothingElse = { output: [], untouched: [], variables: [] };
  return { plan_id, session_id, trace_id, status, waiting_for, calls: calls.reverse(), ...nothingElse };
}
