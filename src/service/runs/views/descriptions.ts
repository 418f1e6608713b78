/**
 * Puts a run's actions into plain words, for a person. A sentence quotes a mail's own subject, so it is never stored with
 * the reply, and never given to an assistant's token, whose holder may pass the whole reply to a model.
 */

import { isDeepStrictEqual } from "node:util";
import { isAction } from "../../../client/actions.ts";
import type { Call } from "../../../client/schemas/index.ts";
import { previewOf } from "../../../runs/approvals/preview.ts";
import type { JournalEntry, VerdictEntry } from "../../../runs/journal/entries.ts";
import { Past } from "../../../runs/journal/past.ts";
import type { Json, JsonObject, Resolution, Tool } from "../../../tools/index.ts";

export function withDescription(call: Call, tools: readonly Tool[], resolution?: Resolution): Call {
  const { summary, sentence } = previewOf({ ...call, args: call.args as Json, resolution }, tools);
  return { ...call, description: { summary, sentence } };
}

const refersAlike = (call: Call, { tool, args, sent = args, resolution: { refers = [] } }: VerdictEntry): boolean =>
  call.tool === tool &&
  refers.every(({ field }) => isDeepStrictEqual((sent as JsonObject)[field], (call.args as JsonObject)[field]));

/** The calls and the journal's verdicts are in one order. A call that the run never came to has none, and so no records. */
export function withDescriptions(
  calls: readonly Call[],
  entries: readonly JournalEntry[],
  tools: readonly Tool[],
): Call[] {
  const verdicts = new Past(entries).callsInOrder.flatMap(({ verdict }) => verdict ?? []);
  return calls.map((call, index) => {
    const verdict = verdicts[index];
    const resolution = verdict && refersAlike(call, verdict) ? verdict.resolution : undefined;
    return isAction(call) ? withDescription(call, tools, resolution) : call;
  });
}
