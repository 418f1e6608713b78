import { readJournal } from "../../workbench/files/journal.ts";
import { graphOf, toDot, toJson, toMermaid } from "../../workbench/graph/index.ts";
import { say } from "../terminal.ts";

const WRITERS = { mermaid: toMermaid, dot: toDot, json: toJson };

export interface GraphFlags {
  readonly format: keyof typeof WRITERS;
  readonly json?: boolean;
  readonly fold: boolean;
}

export function graph(path: string, { format, json, fold }: GraphFlags): void {
  const flow = graphOf(readJournal(path).entries, fold ? {} : { mostNodes: Number.POSITIVE_INFINITY });
  say(WRITERS[json ? "json" : format](flow));
}
