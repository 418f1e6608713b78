/**
 * L10, for a call that is put off, as a draft is. One call stores its arguments with their labels. A later call points at
 * what was stored, and its tool's `resolve` hands them back. They then fill the fields that the plan left out, so that the
 * defuser, the rules, the approver and the tool all get the call as if the plan had spelled it out.
 */
import { isDeepStrictEqual } from "node:util";
import {
  bothSets,
  type Json,
  type JsonObject,
  join,
  Operands,
  PLAN,
  type PlanArgument,
  restoreArgumentLabel,
} from "../../../interpreter/index.ts";
import type { Call } from "../../../policies/index.ts";
import { isVouchedFor } from "../../../policies/naming.ts";
import { labelToStore } from "../../tools/one-record.ts";
import type { Resolution, StoredArgument, StoredArguments } from "../../tools/tool.ts";
import { type GateCall, leavesOf } from "./edit.ts";

export function storeArguments(call: Call, fields: readonly string[]): StoredArguments {
  const links = [...call.planWords].filter((word) => /[.:]./.test(word));
  const stored = fields.flatMap((field): [string, StoredArgument][] => {
    const [argument, value = null] = [call.argument(field), (call.args as JsonObject)[field]];
    if (!argument || value === null) return [];
    const named = argument.values.flatMap((each) => (each.named ? [each.value] : []));
    const planWords = typeof value === "string" ? links.filter((link) => value.includes(link)) : [];
    return [[field, { value, label: labelToStore(argument, { keepsRecords: true }), named, planWords }]];
  });
  return Object.fromEntries(stored);
}

function restored(name: string, stored: StoredArgument, isStillNamed: boolean, given?: PlanArgument): PlanArgument {
  const { content, choice } = restoreArgumentLabel(stored.label);
  // That the plan gave a null here is a decision too.
  const label = { content, choice: join(choice, given ? bothSets(given) : PLAN) };
  const named = new Set(isStillNamed ? stored.named : []);
  const leaves = leavesOf(stored.value, label).map((leaf) => ({ ...leaf, wasNamed: named.has(leaf.value) }));
  return { name, ...label, leaves };
}

/** What the user typed over a stored value may well be copied from it. */
function editedFrom(stored: StoredArgument, given: PlanArgument, value: Json): PlanArgument {
  const { content, choice } = new Operands().add(given).add(restoreArgumentLabel(stored.label));
  return { name: given.name, content, choice, leaves: leavesOf(value, { content, choice }) };
}

/** What the earlier plan spelled out is the user's word still. */
export const storedPlanWords = ({ restores }: Resolution): string[] =>
  Object.values(restores?.arguments ?? {}).flatMap(({ planWords = [] }) => planWords);

export function withStoredArguments(call: GateCall, { restores }: Resolution): GateCall {
  if (!restores) return call;
  const args = { ...(call.args as JsonObject) };
  const planned = (call.plannedArgs ?? call.args) as JsonObject;
  const all = new Map(call.arguments.map((argument) => [argument.name, argument]));
  const pointer = all.get(restores.field);
  // The user named those values for one record. They named nothing if an outsider says which record it is.
  const isStillNamed =
    pointer !== undefined && isVouchedFor(pointer.content) && !join(pointer.choice, call.context).steered;
  for (const [name, stored] of Object.entries(restores.arguments)) {
    if ((planned[name] ?? null) !== null) continue;
    const [given, typed = null] = [all.get(name), args[name]];
    const isEdited = given !== undefined && typed !== null && !isDeepStrictEqual(typed, stored.value);
    all.set(name, isEdited ? editedFrom(stored, given, typed) : restored(name, stored, isStillNamed, given));
    if (!isEdited) args[name] = stored.value;
  }
  return { ...call, args, arguments: [...all.values()] };
}
