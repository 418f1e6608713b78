/** How a turn stands, in the user's words. None of this says that anything was sent: only a call's own fate does. */

import { isAction } from "../../../client/actions.ts";
import { CamelApiError, type Run } from "../../../client/index.ts";
import { explain } from "../data/errors.ts";
import { hasLapsed } from "../words/actions.ts";
import { counted } from "../words/format.ts";
import { modelFailure } from "../words/reasons.ts";

const READS = new Map([
  ["email.search", "Searching your mail"],
  ["email.count", "Counting your mail"],
  ["email.get", "Opening a mail"],
  ["email.current", "Opening a mail"],
  ["email.thread", "Opening a thread"],
  ["email.get_labels", "Looking at a mail's labels"],
  ["email.read_attachment", "Reading an attachment"],
  ["email.wait", "Looking out for a mail"],
  ["email.drafts", "Looking at your drafts"],
  ["email.get_draft", "Opening a draft"],
  ["calendar.list", "Looking at your calendar"],
  ["calendar.get", "Opening an event"],
  ["calendar.free", "Looking for free times"],
  ["crm.find_contacts", "Looking in your contacts"],
]);

/** The steps that a run has begun, but for its actions, each kind once. */
export function stepsOf({ plans, calls, variables }: Run): string[] {
  const times = new Map<string, number>();
  for (const { tool } of calls.filter((call) => !isAction(call))) {
    const step = READS.get(tool) ?? `Using ${tool}`;
    times.set(step, (times.get(step) ?? 0) + 1);
  }
  return [
    ...(plans.length > 0 ? [`Made ${plans.length === 1 ? "a plan" : counted(plans.length, "plan")}`] : []),
    ...[...times].map(([step, count]) => (count === 1 ? step : `${step} (${counted(count, "time")})`)),
    ...(variables.length > 0 ? [`Had the model read or write ${counted(variables.length, "text")}`] : []),
  ];
}

function whyFailed({ status, error }: Run): string {
  if (error?.code.startsWith("model-")) return modelFailure(error.code);
  if (error?.code.startsWith("limit-")) return "This was more work than one request may do. Ask for less at a time.";
  if (error?.code === "not-listed") return "The latest list has no such number.";
  if (error?.code === "listed-changed")
    return "That item has changed or gone since it was listed. Ask for the list again.";
  if (error?.code.startsWith("name-")) return "This needs something from an earlier request that is no longer at hand.";
  return status === "rejected" ? "The assistant found no way to do this." : "The assistant could not finish this.";
}

export function standingOf(run: Run): string {
  if (hasLapsed(run)) return "Nobody decided in time, so nothing that waited for approval was done.";
  switch (run.status) {
    case "running":
      return run.waiting_until ? "Waiting" : run.plans.length === 0 ? "Working out a plan" : "Working";
    case "awaiting_approval":
      return "Waiting for approval.";
    case "completed":
      return "The assistant has answered.";
    case "blocked":
      return "A safety rule stopped this, and it went no further.";
    case "denied":
      return "What was denied has not been done, and the request went no further.";
    case "cancelled":
      return "Stopped before it finished.";
    default:
      return whyFailed(run);
  }
}

const REFUSALS = new Map([
  ["turn-running", "The assistant is still working on another request in this conversation."],
  ["too-large", "This request is too long."],
  ["invalid-request", "The service could not take this request. Reload the page, and try again."],
]);

export function whyNotSent(error: unknown): string {
  const reason = error instanceof CamelApiError ? REFUSALS.get(error.code) : undefined;
  return `${reason ?? explain(error)} Your request is still here, and sending it again will not do it twice.`;
}
