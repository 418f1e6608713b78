/** The exit codes of every command. */
export const EXIT = { ok: 0, failed: 1, usage: 2, blocked: 3, awaitingApproval: 4 } as const;
export { UsageError } from "../util/usage-error.ts";
