/** The two parts of the build that are bundled, each in the place of what `tsc` wrote. */
import { readFileSync } from "node:fs";
import { isAbsolute } from "node:path";
import { defineConfig } from "rolldown";

const file = "dist/src/models/providers/anthropic-sdk.js";
const licences = ["LICENSE", "LICENSE-MIT", "src/internal/qs/LICENSE.md"].map((name) =>
  readFileSync(new URL(name, import.meta.resolve("@anthropic-ai/sdk")), "utf8"),
);

/** Installed whole, with its sources, maps and two builds, Anthropic's SDK takes 36 MB. Its code for Node is bundled instead. */
const anthropicSdk = defineConfig({
  input: file,
  platform: "node",
  external: ["@opentelemetry/api", "standardwebhooks"],
  output: { file, codeSplitting: false, postBanner: `/*! @anthropic-ai/sdk\n${licences.join("\n")}*/` },
});

/** V8 looks an import up at each use. As one module, with its constants written in, the interpreter is faster. */
const interpreter = defineConfig({
  input: "dist/interpreter/index.js",
  platform: "node",
  external: (id, importer) => importer !== undefined && !id.startsWith(".") && !isAbsolute(id),
  optimization: { inlineConst: { mode: "all" } },
  output: { file: "dist/interpreter/index.js", codeSplitting: false },
});

export default [anthropicSdk, interpreter];
