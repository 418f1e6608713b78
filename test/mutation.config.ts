/** What `npm run mutate` runs against each mutant: the quick tests of labels, policies and runs, which need no server. */
import { defineConfig } from "vitest/config";
import everything from "../vitest.config.ts";

export default defineConfig({
  resolve: everything.resolve,
  test: {
    include: ["test/{labels,policies,runs}/*.test.ts", "test/language/labels.test.ts", "test/workbench/replay.test.ts"],
    // Each takes seconds, which every mutant that survives would cost again.
    exclude: ["test/policies/rendered-links.test.ts", "test/runs/packing.test.ts"],
    testTimeout: everything.test?.testTimeout,
  },
});
