/** The project's source files, and what each imports. */
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const sourceFilesIn = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => join(folder, name))
    .sort();

/** The lines that are neither blank nor a comment. The formatter starts each comment line with one of three marks. */
export const codeLinesOf = (file: string): string[] =>
  readFileSync(file, "utf8")
    .split("\n")
    .filter((line) => !/^\s*($|\/\/|\/\*|\*( |\/|$))/.test(line));

const { paths } = JSON.parse(readFileSync("tsconfig.json", "utf8")).compilerOptions;

/** The project's own files that this one imports, for a type, for a value or on demand. */
export function importsOf(file: string): string[] {
  const code = codeLinesOf(file).join("\n");
  return [...code.matchAll(/\b(?:from|import)[\s(]*"([^"]+)"/g)].flatMap(([, name]) => {
    if (name.startsWith(".")) return join(dirname(file), name);
    return paths[name] ? join(paths[name][0]) : [];
  });
}
