/** A declaration that names a field wrongly would lift a rule unseen: a misspelt audience makes a call reach nobody. */
import { audienceFieldsOf } from "../../policies/declaration.ts";
import type { ToolSignature } from "./tool.ts";

const TOOL_NAME = /^[A-Za-z_]\w*(\.[A-Za-z_]\w*)?$/;

function fieldsNamedBy(signature: ToolSignature): string[] {
  const { audience, open, picks = [], remarks = [], speaksFor = [] } = signature;
  const { hidden = [], accounts = {} } = typeof audience === "object" ? audience : {};
  const inAudience = [audienceFieldsOf(signature), hidden, Object.keys(accounts)];
  return [...inAudience, open === "all" ? [] : open, picks, remarks, speaksFor].flat();
}

export function requireSoundDeclaration(signature: ToolSignature): void {
  const { name, audience, args, grants } = signature;
  if (!TOOL_NAME.test(name)) throw new Error(`The tool name "${name}" must be an identifier, or two joined by a dot.`);
  if (typeof audience === "object" ? !Array.isArray(audience.fields) : audience !== "public" && audience !== "nobody")
    throw new Error(`The audience of ${name} must be "public", "nobody" or { fields }.`);
  if (grants && typeof audience !== "object")
    throw new Error(`${name} declares \`grants\`, so it needs \`audience.fields\` to say who is granted something.`);
  const fields = args.properties as object | undefined;
  const unknown = fields && fieldsNamedBy(signature).find((field) => !Object.hasOwn(fields, field));
  if (unknown !== undefined)
    throw new Error(`The declaration of ${name} names the argument '${unknown}', which it does not have.`);
}
