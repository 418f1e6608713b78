/** The table of docs/architecture.md: the file that each part of `src/` begins at, with its first sentence. */
import { existsSync, readdirSync } from "node:fs";
import { firstCommentOf } from "./comments.ts";
import { code, table } from "./markdown.ts";

/** Of the folders that have no `index.ts`. */
const ENTRIES = { cli: "main", dashboard: "plugin", library: "runtime", runs: "execute", service: "start" };

const entries = (): string[] =>
  readdirSync("src")
    .sort()
    .map((folder) => `src/${folder}/${ENTRIES[folder] ?? "index"}.ts`)
    .filter((file) => existsSync(file));

const openingsOf = (files: string[]): string =>
  table(
    ["File", "Opens with"],
    files.map((file) => [code(file), firstCommentOf(file).split(/(?<=\.) /)[0]]),
  );

export const architectureParts = { layers: () => openingsOf(entries()) };
