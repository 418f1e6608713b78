import type { JsonObject } from "../../interpreter/json.ts";
import type { CallContext } from "./tool.ts";

/** Puts the addresses that the policy checked in the place of the plan's spelling of them, for a tool that is another's. */
export function withCheckedRecipients(args: JsonObject, recipients: CallContext["recipients"]): JsonObject {
  const checked = Object.entries(recipients)
    .filter(([field]) => args[field] !== undefined && args[field] !== null)
    .map(([field, addresses]) => [field, Array.isArray(args[field]) ? addresses : addresses.join(",")]);
  return { ...args, ...Object.fromEntries(checked) };
}
