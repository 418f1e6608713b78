/** Finds out whom a call would really reach, and which records it points at, before the policy is asked. */
import type { JsonObject, ToolCall } from "../../../interpreter/index.ts";
import { normaliseAddress } from "../../../policies/addresses.ts";
import { audienceFieldsOf, urlFieldOf, urlIn } from "../../../policies/declaration.ts";
import { originOf } from "../../../policies/origins.ts";
import type { Resolution, Tool } from "../../tools/tool.ts";
import type { RunState } from "../state.ts";
import { toolFault } from "../stop.ts";
import { RunContext } from "../tool-context.ts";
import { errorIn } from "./perform.ts";
import { withBoundedFields } from "./record-fields.ts";

const textsIn = (json: unknown): string[] =>
  typeof json === "object" && json !== null
    ? Object.values(json).flatMap(textsIn)
    : typeof json === "string" || typeof json === "number"
      ? [String(json)]
      : [];

/** The arguments do not fit the tool's schema, so there is no call to judge. */
export class InvalidArguments {
  readonly message: string;

  constructor(message: string) {
    this.message = message;
  }
}

function messageOf(tool: Tool, call: ToolCall, fault: unknown): string {
  const error = errorIn(tool, fault);
  if (!error) throw toolFault(call, fault);
  return error.message;
}

export async function resolve(run: RunState, call: ToolCall): Promise<Resolution | InvalidArguments> {
  const tool = run.tools.named(call.tool);
  let parsed: unknown;
  try {
    parsed = tool.parse(call.args);
  } catch (fault) {
    const problem = messageOf(tool, call, fault);
    // P2 applies to raw text whatever that text is.
    return call.arguments.some(({ content }) => content.raw) ? { problem } : new InvalidArguments(problem);
  }
  // What the tool throws here tells of what it looked at. So the call is judged, audited and labelled all the same.
  const ask = async (): Promise<Resolution> =>
    withBoundedFields(await tool.resolve(parsed, new RunContext(run)), tool.signature);
  const resolution = await run.interruption
    .wait(ask())
    .catch((fault): Resolution => ({ problem: messageOf(tool, call, fault) }));
  const url = urlFieldOf(tool.signature);
  if (url !== undefined && originOf(urlIn(parsed, tool.signature)) === undefined)
    return { problem: `'${url}' must be an http or https URL, with no user name or password.` };
  // A schema's default or transform can add a recipient that the plan never gave.
  const normalise = url === undefined ? normaliseAddress : originOf;
  const added = audienceFieldsOf(tool.signature).flatMap((field) => {
    const given = call.arguments
      .find(({ name }) => name === field)
      ?.leaves.map(({ value }) => normalise(String(value)));
    const known = new Set(given);
    const actual = textsIn((parsed as JsonObject)[field]);
    return actual
      .filter((address) => !known.has(normalise(address)))
      .map((address) => ({ field, address, isDefault: true }));
  });
  return added.length === 0 ? resolution : { ...resolution, recipients: [...(resolution.recipients ?? []), ...added] };
}
