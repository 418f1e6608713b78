/** A call as the user has edited it. What they typed may well be copied from what they were shown, so it keeps the old label. */
import { isDeepStrictEqual } from "node:util";
import {
  type Json,
  type JsonObject,
  type Label,
  type Leaf,
  Operands,
  type ToolCall,
} from "../../../interpreter/index.ts";

/** `plannedArgs` is set if `args` are the user's. */
export type GateCall = ToolCall & { readonly plannedArgs?: Json | undefined };

export function leavesOf(json: Json, { content, choice }: Label): Leaf[] {
  if (typeof json !== "object" || json === null) return [{ value: json, content, choice }];
  const inner = Object.values(json) as Json[];
  if (inner.length === 0) return [{ value: null, empty: true, content, choice }];
  return inner.flatMap((each) => leavesOf(each, { content, choice }));
}

/** A field that the plan did not give has the labels of all that it did. */
export function edited(call: GateCall, args: Json): GateCall {
  const all = call.arguments.reduce((label, argument) => label.add(argument), new Operands());
  const fields = Object.entries(args as JsonObject).map(([name, value]) => {
    const old = call.arguments.find((argument) => argument.name === name);
    if (old && isDeepStrictEqual((call.args as JsonObject)[name], value)) return old;
    const { content, choice } = old ?? all;
    return { ...old, name, content, choice, leaves: leavesOf(value as Json, { content, choice }) };
  });
  return { ...call, args, arguments: fields, plannedArgs: call.plannedArgs ?? call.args };
}
