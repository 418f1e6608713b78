/** Joins the compiled interpreter into one module. V8 then treats its functions and classes as constants. */
import { isAbsolute } from "node:path";
import { defineConfig } from "rolldown";

const ENTRY = "dist/interpreter/index.js";

export default defineConfig({
  input: ENTRY,
  external: (id) => !id.startsWith(".") && !isAbsolute(id),
  // The bundler declares classes with `var`, which V8 has to read afresh at each use.
  plugins: [{ name: "constant-classes", renderChunk: (code) => code.replace(/^var (\w+ = class )/gm, "const $1") }],
  output: { file: ENTRY },
});
