/**
 * A server's descriptions and schemas reach the planner, which trusts them. So the operator accepts each tool's exact
 * text, and it is kept whole in a file that can be reviewed and committed.
 */
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { asJson } from "../util/as-json.ts";

export const PIN_FILE = "camel.mcp.json";

const jsonSchema = z.record(z.string(), z.unknown());
const definitionSchema = z.object({
  name: z.string(),
  description: z.string().optional(),
  inputSchema: jsonSchema,
  outputSchema: jsonSchema.optional(),
});
const pinsSchema = z.record(z.string(), z.array(definitionSchema));

/** All of a server's tool that the planner can come to see. */
export type Definition = z.output<typeof definitionSchema>;

/** The accepted definitions, by server. */
export type Pins = Map<string, Definition[]>;

export const definitionOf = (listed: unknown): Definition => definitionSchema.parse(asJson(listed));

export type Standing = "accepted" | "new" | "changed";

export function standingOf(offered: Definition, accepted: readonly Definition[]): Standing {
  const pinned = accepted.find(({ name }) => name === offered.name);
  if (!pinned) return "new";
  return isDeepStrictEqual(pinned, offered) ? "accepted" : "changed";
}

export function readPins(folder: string): Pins {
  const file = join(folder, PIN_FILE);
  if (!existsSync(file)) return new Map();
  const text = new TextDecoder().decode(readFileSync(file));
  try {
    return new Map(Object.entries(pinsSchema.parse(JSON.parse(text))));
  } catch {
    throw new Error(`${file} is damaged. Restore it, or delete it and run \`camel mcp accept\`.`);
  }
}

/** Adds these definitions to those accepted for a server, in the place of any with the same names. */
export function pin(folder: string, server: string, definitions: readonly Definition[]): void {
  const pins = readPins(folder);
  const byName = new Map([...(pins.get(server) ?? []), ...definitions].map((tool) => [tool.name, tool]));
  pins.set(server, [...byName.values()]);
  const file = join(folder, PIN_FILE);
  writeFileSync(`${file}.new`, `${JSON.stringify(Object.fromEntries(pins), null, 2)}\n`);
  renameSync(`${file}.new`, file);
}
