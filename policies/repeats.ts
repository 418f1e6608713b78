/** An outsider's list decides how often a loop goes round, and so how often a payment in it is made. */
import { bothSets, type Json, type JsonObject } from "../interpreter/index.ts";
import type { Argument, Call, EarlierCall } from "./call.ts";
import { isVouchedFor } from "./naming.ts";

const isObject = (json: Json | undefined): json is JsonObject =>
  typeof json === "object" && json !== null && !Array.isArray(json);

function sameJson(a: Json | undefined, b: Json | undefined): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return a === b;
  const [inA, inB] = [a as JsonObject, b as JsonObject];
  return Object.keys({ ...inA, ...inB }).every((key) => sameJson(inA[key], inB[key]));
}

/** Many services take money as text, such as "5.00" or "EUR 5". */
const AMOUNT = /^(?:\p{Sc}|[A-Z]{3})? ?\d[\d,.' ]{0,30}(?:\p{Sc}|[A-Z]{3})?$/u;
/** These hold one however it is written, as in "500 dollars". */
const AMOUNT_FIELD = /amount|price|quantity|^(?:total|sum)$/i;

const holdsAmount = ({ name, values }: Argument): boolean =>
  AMOUNT_FIELD.test(name) ||
  values.some(({ value }) => typeof value === "number" || (typeof value === "string" && AMOUNT.test(value)));

/** The fields that make two calls the same. Another memo does not make another payment, but it does another note. */
function identifyingFields({ arguments: all, declares }: Call): string[] | undefined {
  const fields = all.filter(({ isAudience }) => !isAudience);
  // With every field open and none an amount, any of them could say what is granted.
  if (declares.open === "all" && !fields.some(holdsAmount)) return undefined;
  if (declares.grants) return fields.filter((field) => !field.open || holdsAmount(field)).map(({ name }) => name);
  const closed = fields.filter(({ open }) => !open);
  return closed.some(holdsAmount) ? closed.map(({ name }) => name) : undefined;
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

const withSortedKeys = (_key: string, json: Json): Json =>
  isObject(json) ? Object.fromEntries(Object.entries(json).sort(([a], [b]) => (a < b ? -1 : 1))) : json;

function holdsEntryTwice(json: Json | undefined): boolean {
  if (typeof json !== "object" || json === null) return false;
  const entries =
    Array.isArray(json) && json.length > 1 ? json.map((each) => JSON.stringify(each, withSortedKeys)) : [];
  return new Set(entries).size < entries.length || Object.values(json).some(holdsEntryTwice);
}

/** A batch is a loop in one call: `items: theirs.map(() => "desk")` orders as many desks as they like. */
export function batchWithRepeats({ arguments: all, args, declares }: Call): Argument | undefined {
  if (declares.idempotent) return undefined;
  const counted = all.filter(({ isAudience, open }) => (isAudience ? declares.grants : !open));
  return counted.find((field) => !isVouchedFor(bothSets(field)) && holdsEntryTwice((args as JsonObject)[field.name]));
}
