/** Reads labels as a policy's author does, so that these tests know nothing of the interpreter's insides. */
import { allow, rule } from "camel-runtime/policy";
import { scenarioSession } from "camel-runtime/testing";
import { expect } from "vitest";
import { world } from "../policies/world.ts";

/** Runs plans over one mailbox with no rule in the way. Each gives the call `probe.see({ value })` as the policy saw it. */
export function probing(changes = {}) {
  let seen = {};
  const policy = rule("probe", "probe.see", (call) => {
    seen = { value: call.args.value, ...call.argument("value"), context: call.context };
    return allow();
  });
  const tools = { ...world.tools, "probe.see": { effect: "read" }, ...changes.tools };
  const session = scenarioSession({ ...world, policy, ...changes, tools });
  return async (program, rest = {}) => {
    seen = {};
    const { status, error, variables } = await session.run({ program, extract: world.extract, ...rest });
    expect({ status, error }).toEqual({ status: "completed" });
    return { ...seen, variable: `$${variables.at(-1)}` };
  };
}
