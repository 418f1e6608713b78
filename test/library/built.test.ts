import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "vitest";

const node = async (args) => (await promisify(execFile)(process.execPath, args)).stdout;

test("a tool of the user's own takes under 30 lines", async () => {
  expect(readFileSync("docs/examples/own-tool.ts", "utf8").split("\n").length).toBeLessThan(30);
  expect(await node(["node_modules/.bin/jiti", "docs/examples/own-tool.ts"])).toMatch(
    /^paged ops@corp.example: Mail from eve@evil.example\nblocked: .*raw/,
  );
});

test("importing the library loads no database, model SDK or MCP code", async () => {
  const logger =
    'import { writeSync } from "node:fs"; export const load = (url, context, next) => (writeSync(1, url + "\\n"), next(url, context));';
  const hooks = JSON.stringify(`data:text/javascript,${encodeURIComponent(logger)}`);
  const script = `(await import("node:module")).register(${hooks}); await import("camel-runtime");`;
  const loaded = await node(["--input-type=module", "--eval", script]);
  expect(loaded).toContain("node_modules/acorn/");
  expect(loaded).not.toMatch(/node_modules\/(pg|@electric-sql|@ai-sdk|@modelcontextprotocol|jiti)|anthropic-sdk/);
});
