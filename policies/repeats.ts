/** An outsider's list decides how often a loop goes round, and so how often a payment in it is made. */
import { bothSets, type Json, type JsonObject } from "../interpreter/index.ts";
import type { Argument, Call, EarlierCall } from "./call.ts";
import { isVouchedFor } from "./naming.ts";

const isObject = (json: Json | undefined): json is JsonObject =>
  typeof json === "object" && json !== null && !Array.isArray(json);

const isContainer = (json: Json | undefined): json is JsonObject | Json[] => typeof json === "object" && json !== null;

/** Whether an outsider may have had a say in the entries of its lists. */
const isDecided = (field: Argument | undefined): boolean => field !== undefined && !isVouchedFor(bothSets(field));

/** Comparing more entries than this, each with each, would keep other runs waiting. They are taken to repeat. */
const MOST_COMPARED = 500;

function shareEntry(a: readonly Json[], b: readonly Json[]): boolean {
  const [inA, inB] = [a.filter(isContainer), b.filter(isContainer)];
  const all = new Set(a);
  if (b.some((entry) => all.has(entry)) || inA.length * inB.length > MOST_COMPARED ** 2) return true;
  return inA.some((one) => inB.some((other) => sameJson(one, other, true)));
}

/** With `byEntry`, lists are the same if they share an entry: `[desk, lamp]` after `[desk]` is a second desk. */
function sameJson(a: Json | undefined, b: Json | undefined, byEntry = false): boolean {
  if (!isContainer(a) || !isContainer(b)) return a === b;
  if (byEntry && Array.isArray(a) && Array.isArray(b) && a.length > 0) return shareEntry(a, b);
  const [inA, inB] = [a as JsonObject, b as JsonObject];
  return Object.keys({ ...inA, ...inB }).every((key) => sameJson(inA[key], inB[key], byEntry));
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
  const isSame = ({ args: before, audience }: EarlierCall): boolean => {
    if (!isObject(args) || !isObject(before)) return sameJson(args, before);
    const agreeIn = (field: string): boolean => sameJson(args[field], before[field], isDecided(call.argument(field)));
    if (!fields) return Object.keys({ ...args, ...before }).every(agreeIn);
    return (
      fields.every(agreeIn) && (recipients.length === 0 || recipients.some(({ address }) => audience.includes(address)))
    );
  };
  return call.earlier.some(
    (earlier) => earlier.tool === tool && (earlier.tookEffect || earlier.held) && isSame(earlier),
  );
}

function holdsEntryTwice(json: Json | undefined): boolean {
  if (!isContainer(json)) return false;
  const entries = Array.isArray(json) ? json : [];
  const containers = entries.filter(isContainer);
  if (new Set(entries).size < entries.length || containers.length > MOST_COMPARED) return true;
  const isRepeat = (entry: Json, at: number): boolean => shareEntry([entry], containers.slice(0, at));
  return containers.some(isRepeat) || Object.values(json).some(holdsEntryTwice);
}

/** A batch is a loop in one call: `items: theirs.map(() => "desk")` orders as many desks as they like. */
export function batchWithRepeats({ arguments: all, args, declares }: Call): Argument | undefined {
  if (declares.idempotent) return undefined;
  const counted = all.filter(({ isAudience, open }) => (isAudience ? declares.grants : !open));
  return counted.find((field) => isDecided(field) && holdsEntryTwice((args as JsonObject)[field.name]));
}
