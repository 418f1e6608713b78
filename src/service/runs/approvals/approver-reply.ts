/** The run is someone else's. An approver learns its status, and what became of the calls that they were shown. */
import { isDeepStrictEqual } from "node:util";
import type { Call, RunReply } from "../../../client/schemas/index.ts";
import type { VerdictEntry } from "../../../runs/journal/entries.ts";
import type { Tool } from "../../../tools/index.ts";
import { withDescription } from "../views/descriptions.ts";

/** Fields are picked one by one, so that a new one stays out until it is. */
export function replyToApprover(reply: RunReply, shown: readonly VerdictEntry[], tools: readonly Tool[]): RunReply {
  const { plan_id, session_id, trace_id, status, waiting_for } = reply;
  const unmatched = [...reply.calls];
  // From the end, since the run may have made an equal call before it parked.
  const calls = shown.toReversed().flatMap(({ tool, args, sent = args, audience, resolution }): Call[] => {
    const isShown = (call: Call): boolean =>
      call.tool === tool && isDeepStrictEqual([call.args, call.audience], [sent, audience]);
    const index = unmatched.findLastIndex(isShown);
    if (index < 0) return [];
    const [{ outcome, held, skipped, write, delivery }] = unmatched.splice(index, 1) as [Call];
    const fate = { outcome, held, skipped, write, delivery: delivery && { state: delivery.state } };
    return [withDescription({ tool, args: sent, audience, ...fate }, tools, resolution)];
  });
  const nothingElse = { output: [], untouched: [], variables: [] };
  return { plan_id, session_id, trace_id, status, waiting_for, calls: calls.reverse(), ...nothingElse };
}
