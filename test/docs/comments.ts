/** Reads doc comments out of source files. It goes by the formatter's layout, and throws if a declaration is gone. */
import { readFileSync } from "node:fs";

export interface Member {
  readonly name: string;
  /** Empty if it takes more than a line. */
  readonly type: string;
  readonly comment: string;
}

const COMMENT = String.raw`/\*\*((?:(?!\*/)[^])*)\*/\n`;

export const sourceOf = (file: string): string => readFileSync(file, "utf8").replaceAll("\r\n", "\n");

const proseOf = (comment = ""): string =>
  comment.replace(/^ *\*/gm, "").split("@example")[0].replace(/\s+/g, " ").trim();

function find(file: string, pattern: string): RegExpExecArray {
  const found = new RegExp(pattern, "m").exec(sourceOf(file));
  if (!found) throw new Error(`${file} has nothing that matches ${pattern}`);
  return found;
}

export const firstCommentOf = (file: string): string => proseOf(find(file, `^${COMMENT}`)[1]);

/** `name` may also be `default`. */
export const commentOn = (file: string, name: string): string =>
  proseOf(
    find(file, `^(?:${COMMENT})?(?:export )?(?:(?:const|function|interface|class) ${name}|${name} policy)\\b`)[1],
  );

/** Those of an interface, or of the first object or list in a constant. */
export function membersOf(file: string, name: string): Member[] {
  const [, outer, body] = find(file, `(?:interface|const) ${name}\\b[^]*?[{[]\\n(?=( *)  \\S)([^]*?)^\\1[}\\]]`);
  const indent = `${outer}  `;
  const member = new RegExp(`^(?:${indent}${COMMENT})?${indent}(?:readonly )?"?(?!\\.)([\\w.-]+)"?\\??([:(,].*)`, "gm");
  return Array.from(body.matchAll(member), ([, comment, name, rest]) => ({
    name,
    type: /^(?:: )?(.*);$/.exec(rest)?.[1].replaceAll("readonly ", "") ?? "",
    comment: proseOf(comment),
  }));
}

/** The code after `@example` in a class's comment. */
export const exampleOf = (file: string, name: string): string =>
  find(file, `^${COMMENT}export class ${name}\\b`)[1]
    .split("@example\n")[1]
    .replace(/^ \* ?/gm, "")
    .trim();
