/** What `npm run mutate` runs against each mutant: the quick tests of labels, policies and runs, which need no server. */
import { defineConfig } from "vitest/config";
import everything from "../vitest.config.ts";

export default defineConfig({
  resolve: everything.resolve,
  test: {
    include: ["test/{labels,policies,runs}/*.test.ts", "test/language/labels.test.ts", "test/workbench/replay.test.ts"],
    // Each takes seconds or starts a server, which every mutant that survives would cost again.
    exclude: [
      "test/runs/failed-extractions.test.ts",
      "test/policies/rendered-links.test.ts",
      "test/runs/packing.test.ts",
    ],
    // Loading the product takes longer than most files' tests do.
    isolate: false,
    testTimeout: everything.test?.testTimeout,
  },
});
