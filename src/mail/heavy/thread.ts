/** The thread that a `BatchParser` starts. */
import { parentPort } from "node:worker_threads";
import { prepareBatch, type Unparsed } from "../database/prepare.ts";

parentPort?.on("message", async (batch: readonly Unparsed[]) => parentPort?.postMessage(await prepareBatch(batch)));
