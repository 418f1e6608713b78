/** How a run's several plans are worded. Plans and turns count from 0 in data, and from 1 in words. It also runs in a browser. */
import type { Place } from "../../interpreter/index.ts";
import type { RunFeedback } from "../models/roles.ts";
import type { PlanEntry } from "../runs/journal/entries.ts";

/** `staged` says that the run has more than one plan, so that even the first needs naming. */
export const placeText = ({ line, round = 0 }: Partial<Place>, staged = false): string =>
  `line ${line}${staged || round > 0 ? ` of plan ${round + 1}` : ""}`;

/** Why a later plan was written. */
export const afterText = (after: NonNullable<PlanEntry["after"]>): string =>
  `after ${after.code} on ${placeText(after, true)}${after.needsApproval ? ", under P10" : ""}`;

/** All that the planner was told of how a plan ended. */
export function feedbackText(feedback: RunFeedback): string {
  const how =
    feedback.kind === "replan"
      ? `replan({${feedback.fields.map(({ name, literal = "hidden" }) => ` ${name}: ${literal}`)}${feedback.fields.length > 0 ? " " : ""}})`
      : `${feedback.code}${feedback.message ? ` (${JSON.stringify(feedback.message)})` : ""}`;
  const writes = feedback.done.map((place) => placeText(place, true)).join(", ");
  return `${how} on ${placeText(feedback, true)}, having written ${writes ? `on ${writes}` : "nothing"}`;
}
