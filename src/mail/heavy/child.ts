/** The process that `runInSubprocess` starts. It does one job, answers, and ends. */
import { Worker } from "node:worker_threads";
import { ToolError } from "../../tools/tool.ts";
import type { prepareMail as prepare } from "../database/prepare.ts";
import { BadMailError } from "../errors.ts";
import { attachmentText } from "../parse/attachment-text.ts";

/** Loading the mail parser takes longer than reading most documents. */
const prepareMail: typeof prepare = async (...inputs) =>
  (await import("../database/prepare.ts")).prepareMail(...inputs);

const jobs = { attachmentText, prepareMail };

export type Jobs = typeof jobs;
export interface Request {
  readonly job: keyof Jobs;
  readonly inputs: readonly unknown[];
  readonly maxBytes: number;
  readonly maxSeconds: number;
}
export type Answer = { readonly value: unknown } | { readonly refusal: string };

// A heap limit does not count buffers, and a busy thread runs no timer, so a second thread watches both limits.
const WATCHDOG = `
  const { maxBytes, maxSeconds } = require("node:worker_threads").workerData;
  setInterval(() => {
    if (process.memoryUsage.rss() > maxBytes || process.uptime() > maxSeconds) process.kill(process.pid, "SIGKILL");
  }, 25);`;

async function answer({ job, inputs }: Request): Promise<Answer> {
  try {
    return { value: await (jobs[job] as (...inputs: readonly unknown[]) => Promise<unknown>)(...inputs) };
  } catch (error) {
    if (error instanceof ToolError || error instanceof BadMailError) return { refusal: error.message };
    throw error;
  }
}

process.once("message", async (request: Request) => {
  const { maxBytes, maxSeconds } = request;
  new Worker(WATCHDOG, { eval: true, execArgv: [], workerData: { maxBytes, maxSeconds } });
  process.send?.(await answer(request));
});
process.once("disconnect", () => process.exit());
