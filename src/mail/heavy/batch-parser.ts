import { once } from "node:events";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import type { Prepared, Unparsed } from "../database/prepare.ts";
import { scriptOf } from "./script.ts";

/** Parses on a second core, and leaves this one free. Its thread starts when needed, and keeps no process alive when idle. */
export class BatchParser {
  private readonly inTurn = pLimit(1);
  private worker: Worker | undefined;

  prepare(batch: readonly Unparsed[]): Promise<Prepared[]> {
    return this.inTurn(async () => {
      const { url, execArgv } = scriptOf("thread");
      this.worker ??= new Worker(url, { execArgv });
      const { worker } = this;
      worker.ref();
      worker.postMessage(batch);
      try {
        return (await once(worker, "message"))[0];
      } catch (error) {
        this.worker = undefined;
        throw error;
      } finally {
        worker.unref();
      }
    });
  }

  async close(): Promise<void> {
    await this.worker?.terminate();
  }
}
