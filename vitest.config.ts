import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { FULL } from "./test/support/size.ts";

const source = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** They take minutes between them, in killing replicas, filling disks, restoring dumps and driving a browser. */
const ONLY_IN_FULL = [
  "test/dashboard/{audit-log,finding-runs,limits,runs}.test.ts",
  "test/faults/{crash-loops,kills}.test.ts",
  "test/service/{growth,restore}.test.ts",
  "test/storage/{full-disk,upkeep}.test.ts",
];

export default defineConfig({
  resolve: {
    alias: [
      { find: /^camel-runtime$/, replacement: source("src/index.ts") },
      { find: /^camel-runtime\/policy$/, replacement: source("src/library/policy.ts") },
      { find: /^camel-runtime\/(client|testing)$/, replacement: source("src/$1/index.ts") },
    ],
  },
  test: {
    include: ["test/**/*.test.ts"],
    exclude: FULL ? [] : ONLY_IN_FULL,
    globalSetup: ["test/support/global-setup.ts"],
    // Most of the time goes on waiting for servers, so even two cores have room for two workers.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
