export * from "./approvals.ts";
export * from "./audit.ts";
export * from "./common.ts";
export * from "./mailbox.ts";
export * from "./progress.ts";
export * from "./runs.ts";
export * from "./timeline.ts";
export * from "./traces.ts";
