/** Finds out whom a call would really reach, and which records it points at, before the policy is asked. */
import type { JsonObject, ToolCall } from "../../../interpreter/index.ts";
import { normaliseAddress } from "../../../policies/addresses.ts";
import { audienceFieldsOf } from "../../../policies/declaration.ts";
import { type Resolution, type Tool, ToolError } from "../../tools/tool.ts";
import type { RunState } from "../state.ts";
import { RunContext } from "./tool-context.ts";

const textsIn = (json: unknown): string[] =>
  typeof json === "object" && json !== null
    ? Object.values(json).flatMap(textsIn)
    : typeof json === "string"
      ? [json]
      : [];

/** A call that cannot be made is judged and audited all the same. */
function asProblem(fault: unknown): Resolution {
  if (fault instanceof ToolError) return { problem: fault.message };
  throw fault;
}

/** Throws a `ToolError` if the arguments do not fit, unless they hold raw text: P2 applies whatever that text is. */
export async function resolveCall(run: RunState, call: ToolCall, tool: Tool): Promise<Resolution> {
  let parsed: unknown;
  try {
    parsed = tool.parse(call.args);
  } catch (fault) {
    if (!call.arguments.some(({ content }) => content.raw)) throw fault;
    return asProblem(fault);
  }
  // What `resolve` throws tells of what it looked at, so it must be labelled as any other failure of the tool.
  const resolve = async (): Promise<Resolution> => tool.resolve(parsed, new RunContext(run));
  const resolution = await run.interruption.wait(resolve()).catch(asProblem);
  // A schema's default or transform can add a recipient that the plan never gave.
  const added = audienceFieldsOf(tool.signature).flatMap((field) => {
    const given = call.arguments
      .find(({ name }) => name === field)
      ?.leaves.map(({ value }) => normaliseAddress(String(value)));
    const known = new Set(given);
    const actual = textsIn((parsed as JsonObject)[field]);
    return actual
      .filter((address) => !known.has(normaliseAddress(address)))
      .map((address) => ({ field, address, isDefault: true }));
  });
  return added.length === 0 ? resolution : { ...resolution, recipients: [...(resolution.recipients ?? []), ...added] };
}
