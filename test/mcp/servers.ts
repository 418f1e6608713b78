import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { connectMcpServers } from "../../src/mcp/index.ts";
import { pin } from "../../src/mcp/pins.ts";
import { reviewServer } from "../../src/mcp/review.ts";
import { temporaryFolder } from "../support/folders.ts";

const nodeScript = (path, ...args) => ({
  command: process.execPath,
  args: [fileURLToPath(new URL(path, import.meta.url)), ...args],
});

export const official = (name, ...args) =>
  nodeScript(`../../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`, ...args);

export const echo = {
  name: "echo-text",
  description: "Echoes.",
  inputSchema: { type: "object", properties: { text: { type: "string" }, to: {} }, required: ["text"] },
};

export function scriptedServer(...tools) {
  const folder = temporaryFolder();
  const log = join(folder, "calls.jsonl");
  const offer = (...offered) => writeFileSync(join(folder, "tools.json"), JSON.stringify(offered));
  offer(...tools);
  writeFileSync(log, "");
  const calls = () =>
    readFileSync(log, "utf8")
      .match(/.+/g)
      ?.map((line) => JSON.parse(line)) ?? [];
  return { folder, server: nodeScript("scripted-server.mjs"), offer, calls };
}

export async function acceptAll(name, server, folder) {
  const offered = await reviewServer(name, server, folder);
  pin(
    folder,
    name,
    offered.map(({ definition }) => definition),
  );
}

export async function connect(servers, folder) {
  const connected = await connectMcpServers(servers, { folder });
  onTestFinished(() => connected.close());
  return connected;
}

/** Calls a tool as a run would, once the policy has allowed it. */
export const call = (tool, args, context = {}) =>
  tool.run(tool.parse(args), {
    signal: new AbortController().signal,
    recipients: {},
    user: { address: "ana@corp.example" },
    notice() {},
    ...context,
  });

export const fixture = nodeScript;
