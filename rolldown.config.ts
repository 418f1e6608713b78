/** Installed whole, with its sources, maps and two builds, Anthropic's SDK takes 36 MB. Its code for Node is bundled instead. */
import { readFileSync } from "node:fs";
import { defineConfig } from "rolldown";

const file = "dist/src/models/providers/anthropic-sdk.js";
const licences = ["LICENSE", "LICENSE-MIT", "src/internal/qs/LICENSE.md"].map((name) =>
  readFileSync(new URL(name, import.meta.resolve("@anthropic-ai/sdk")), "utf8"),
);

export default defineConfig({
  input: file,
  platform: "node",
  external: ["@opentelemetry/api", "standardwebhooks"],
  output: { file, codeSplitting: false, postBanner: `/*! @anthropic-ai/sdk\n${licences.join("\n")}*/` },
});
