/** Runs work whose cost a sender controls in a process of its own, so that it cannot freeze or exhaust the service. */
import { fork } from "node:child_process";
import pLimit from "p-limit";
import type { Answer, Jobs, Request } from "./child.ts";
import { scriptOf } from "./script.ts";

/** Input of up to this size takes about a second at worst, and little memory. */
export const LIGHT_BYTES = 256 * 1024;

const STOPPING = ["SIGINT", "SIGTERM", "SIGHUP"];

const inTurn = pLimit(2);

function ask(request: Request): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const { url, execArgv } = scriptOf("child");
    // It gets no environment, and so no keys.
    const child = fork(url, { execArgv, env: {}, serialization: "advanced", stdio: "ignore" });
    child.on("error", reject);
    child.once("message", (answer: Answer) => {
      resolve(answer);
      child.kill();
    });
    child.once("exit", (_code, signal) => {
      // These reach every process of a service that is being stopped, and say nothing of the input.
      if (signal && STOPPING.includes(signal)) return reject(new Error(`Decoding was stopped by ${signal}.`));
      const limits = `needs more than ${request.maxSeconds} seconds or ${request.maxBytes / 2 ** 20} MB of memory`;
      resolve({ refusal: signal ? `Decoding it ${limits}.` : "It cannot be decoded." });
    });
    child.send(request);
  });
}

/** `refusal` makes the error for a job that turned its input down or passed a limit. */
export async function runInSubprocess<Job extends keyof Jobs>(
  request: Request & { readonly job: Job; readonly inputs: Parameters<Jobs[Job]> },
  refusal: (message: string) => Error,
): Promise<Awaited<ReturnType<Jobs[Job]>>> {
  const answer = await inTurn(() => ask(request));
  if ("refusal" in answer) throw refusal(answer.refusal);
  return answer.value as Awaited<ReturnType<Jobs[Job]>>;
}
