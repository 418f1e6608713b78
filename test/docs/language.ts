/** The tables of docs/language.md, from the interpreter's own. */
import { type BuiltinEntry, LABEL_RULES, listBuiltins } from "../../interpreter/index.ts";
import { UNSUPPORTED } from "../../interpreter/syntax/subset.ts";
import { table } from "./markdown.ts";

function homeOf({ name, receiver }: BuiltinEntry): string {
  if (receiver) return receiver === "Object" ? "Methods of every value" : `${receiver} methods`;
  return name.includes(".") ? `\`${name.split(".")[0]}\`` : "Functions and constructors";
}

function builtinRows(): string[][] {
  const groups = new Map<string, string[]>();
  for (const builtin of listBuiltins()) {
    const { name, form, rule, receiver } = builtin;
    const key = `${homeOf(builtin)}\n${rule}`;
    const short = receiver ? name : name.slice(name.indexOf(".") + 1);
    groups.set(key, [...(groups.get(key) ?? []), `\`${form === "constructor" ? "new " : ""}${short}\``]);
  }
  const rows = Array.from(groups, ([key, names]) => [...key.split("\n"), names.sort().join(", ")]);
  return rows.sort(([a = ""], [b = ""]) => a.replace("`", "").localeCompare(b.replace("`", ""), "en"));
}

export const languageParts = {
  unsupported: () => table(["Left out", "In its place"], Object.entries(UNSUPPORTED)),
  rules: () => table(["Label rule", "Meaning"], Object.entries(LABEL_RULES)),
  builtins: () => table(["Where", "Label rule", "Builtins"], builtinRows()),
};
