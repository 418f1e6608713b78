import { ToolError } from "../../tools/index.ts";

/** The planner may be shown these, and a site chooses among them. So they are few, and quote nothing that it sent. */
export const ERRORS = {
  "private-address": "The site is at a private address, which the operator has not listed in allowPrivate.",
  unreachable: "The site could not be reached.",
  "timed-out": "The site did not answer in time.",
  "not-found": "The site has no such page.",
  refused: "The site answered with an error, or wants a login.",
  "not-text": "The URL leads to a file that is neither a page nor text.",
} as const;

export const webError = (code: keyof typeof ERRORS, cause?: unknown): ToolError => new ToolError({ code }, { cause });
