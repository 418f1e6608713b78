/** An outsider's list decides how often a loop goes round, and so how often a payment in it is made. */
import type { Json, JsonObject } from "../interpreter/index.ts";
import type { Call, EarlierCall } from "./call.ts";

const isObject = (json: Json | undefined): json is JsonObject =>
  typeof json === "object" && json !== null && !Array.isArray(json);

function sameJson(a: Json | undefined, b: Json | undefined): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return a === b;
  const [inA, inB] = [a as JsonObject, b as JsonObject];
  return Object.keys({ ...inA, ...inB }).every((key) => sameJson(inA[key], inB[key]));
}

/** The fields that make two calls the same. Another memo does not make another payment, but it does another note. */
function identifyingFields({ arguments: all, declares }: Call): string[] | undefined {
  const closed = all.filter(({ open, isAudience }) => !open && !isAudience);
  const hasFixedAmount = closed.some(({ values }) => values.some(({ value }) => typeof value === "number"));
  return hasFixedAmount || (declares.grants && closed.length > 0) ? closed.map(({ name }) => name) : undefined;
}

/** Whether the run has made this write before, or holds it for approval. */
export function repeatsEarlierWrite(call: Call): boolean {
  const { tool, args, declares, recipients } = call;
  if (declares.idempotent || (declares.open === "all" && !declares.grants)) return false;
  const fields = identifyingFields(call);
  const isSame = ({ args: before, audience }: EarlierCall): boolean =>
    fields && isObject(args) && isObject(before)
      ? fields.every((field) => sameJson(args[field], before[field])) &&
        (recipients.length === 0 || recipients.some(({ address }) => audience.includes(address)))
      : sameJson(args, before);
  return call.earlier.some(
    (earlier) => earlier.tool === tool && (earlier.tookEffect || earlier.held) && isSame(earlier),
  );
}
