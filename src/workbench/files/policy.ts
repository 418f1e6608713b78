import { parse } from "node:path";
import { revised } from "../../../policies/compose.ts";
import { choosePolicy, type Policy } from "../../../policies/index.ts";
import { isShipped } from "../../../policies/shipped.ts";
import { UsageError } from "../../util/usage-error.ts";

export const isShippedName = (name: string): name is "default" | "sealed" => name === "default" || name === "sealed";

/** What `--policy` names: a shipped policy, or a module whose default export is one. */
export async function loadPolicy(choice: string): Promise<Policy> {
  if (isShippedName(choice)) return choosePolicy(choice);
  const { digestOfModule, importModule } = await import("../../config/import-module.ts");
  const policy = (await importModule(choice)).default as Policy;
  if (typeof policy !== "function")
    throw new UsageError(`${choice} must \`export default policy("name", [defaultPolicy, ...yourRules])\`.`);
  if (isShipped(policy)) return policy;
  const nameless = ["", "default", "_default"].includes(policy.name);
  return revised(policy, digestOfModule(choice), nameless ? parse(choice).name : policy.name);
}
