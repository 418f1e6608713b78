import { randomBytes } from "node:crypto";
import { defineConfig, defineTool, z } from "camel-runtime";

/** A write outside the database. The test's own server counts the calls. */
const record = defineTool({
  name: "ledger.record",
  description: "Records a key in the ledger.",
  args: z.object({ key: z.string() }),
  result: z.null(),
  audience: "nobody",
  open: ["key"],
  async run({ key }) {
    await (await fetch(`${process.env.LEDGER_URL}/${key}`, { method: "POST" })).text();
    return null;
  },
});

const dump = defineTool({
  name: "ledger.dump",
  description: "Gives a text of this size.",
  args: z.object({ megabytes: z.int() }),
  result: z.string(),
  effect: "read",
  audience: "nobody",
  run: ({ megabytes }) => randomBytes(megabytes * 2 ** 19).toString("hex"),
});

const crash = defineTool({
  name: "ledger.crash",
  description: "Kills the replica that runs it.",
  args: z.object({}),
  result: z.boolean(),
  effect: "read",
  audience: "nobody",
  run: () => process.kill(process.pid, "SIGKILL"),
});

export default defineConfig({ tools: [record, dump, crash] });
