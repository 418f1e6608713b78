/** `camel-runtime/policy`: the policy API, in which `rule` also knows the arguments of the built-in packs' tools. */

export * from "../../policies/index.ts";
export type { MailStore } from "../packs/index.ts";
export type { WebOptions } from "../packs/web/index.ts";
