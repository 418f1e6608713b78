/**
 * Reads a file of cases. A case is a plan that starts at the left margin, with any further lines indented. A comment at
 * the margin names the cases that follow it, and one at the end of a line says what is expected:
 *
 *     sendEmial({}); // error unknown-name: `sendEmial` is not defined
 *     print(1 + 1); // prints 2
 *
 * The cases are model-written. Each fault that the fuzzer has found has one.
 */
import { readFileSync } from "node:fs";

export interface Case {
  readonly program: string;
  readonly error?: { readonly code: string; readonly message: string; readonly line: number };
  readonly prints?: string;
}

function caseFrom(program: string, heading: string): [title: string, Case] {
  const lines = program.split("\n");
  const index = lines.findIndex((line) => line.includes("// error "));
  const [, code, message = ""] = /\/\/ error ([\w-]+)(?:: (.*))?/.exec(program) ?? [];
  const [, prints] = /\/\/ prints (.*)/.exec(program) ?? [];
  const error = code === undefined ? undefined : { code, message, line: index + 1 };
  return [`${heading}: ${lines[0]?.slice(0, 100)}`, { program, error, prints }];
}

export function casesIn(name: string): [title: string, Case][] {
  const text = readFileSync(new URL(`cases/${name}.plan.js`, import.meta.url), "utf8");
  let heading = "";
  return text
    .trim()
    .split(/\r?\n(?=\S)/)
    .flatMap((piece) => {
      if (!piece.startsWith("// ")) return [caseFrom(piece, heading)];
      heading = piece.slice(3);
      return [];
    });
}

/** The plan, made to catch whatever it can and try again. Its lines keep their numbers. */
export const stubbornly = (program: string): string => `for (;;) try { ${program}\n} catch {}`;
