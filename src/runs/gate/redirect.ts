/**
 * A redirect is a new call: of the same tool, with the new URL and no other argument. It has a step, a verdict and an
 * audit row of its own. Its URL is the text of the origin that sent it, so one that stays on that origin is an own link.
 */
import { bothSets, join, type ToolCall, type ToolOutcome } from "../../../interpreter/index.ts";
import { urlFieldOf } from "../../../policies/declaration.ts";
import type { Passage } from "./conclude.ts";
import { InvalidArguments } from "./resolve.ts";

export const MOST_REDIRECTS = 5;

/** The outcome for the plan: this one, or else that of the call which it redirects to, as `callAgain` makes it. */
export async function afterRedirect(
  passage: Passage,
  outcome: ToolOutcome,
  redirectsLeft: number,
  callAgain: (call: ToolCall) => Promise<ToolOutcome>,
): Promise<ToolOutcome> {
  if (passage instanceof InvalidArguments || "error" in outcome) return outcome;
  const { prepared, result } = passage;
  if (result?.answer.kind !== "value" || !result.answer.redirects) return outcome;

  const { tool } = prepared;
  const { plannedArgs: _edited, ...call } = prepared.call;
  const { content, choice } = outcome.labeller.own;
  const label = { content, choice: call.arguments.reduce((all, given) => join(all, bothSets(given)), choice) };
  const decidedBy = join(outcome.refers, bothSets(label));
  if (redirectsLeft === 0)
    return { refers: decidedBy, error: `The URL redirects more than ${MOST_REDIRECTS} times.`, label };

  const name = urlFieldOf(tool.signature) as string;
  const value = outcome.value as string;
  const last = await callAgain({
    ...call,
    args: { [name]: value },
    arguments: [{ name, ...label, leaves: [{ value, ...label }] }],
    context: join(call.context, decidedBy),
  });
  return { ...last, refers: join(last.refers, decidedBy) };
}
