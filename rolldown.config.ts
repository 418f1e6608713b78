/** Joins the compiled interpreter into one module. V8 then treats its functions and classes as constants. */
import { isAbsolute } from "node:path";
import { defineConfig } from "rolldown";

const ENTRY = "dist/interpreter/index.js";

export default defineConfig({
  input: ENTRY,
  external: (id) => !id.startsWith(".") && !isAbsolute(id),
  output: { file: ENTRY },
});
