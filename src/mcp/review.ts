import { messageOf } from "../util/message-of.ts";
import type { McpServer } from "./config.ts";
import { Connection } from "./connection.ts";
import { type Definition, readPins, type Standing, standingOf } from "./pins.ts";

export interface Reviewed {
  readonly standing: Standing;
  readonly definition: Definition;
}

/** What a server offers now, beside what was accepted. */
export async function reviewServer(name: string, server: McpServer, folder: string): Promise<Reviewed[]> {
  const accepted = readPins(folder).get(name) ?? [];
  const connection = new Connection(server, folder);
  try {
    const offered = await connection.definitions();
    return offered.map((definition) => ({ standing: standingOf(definition, accepted), definition }));
  } catch (error) {
    throw new Error(`The MCP server '${name}' could not be reached: ${visible(messageOf(error))}`);
  } finally {
    await connection.close();
  }
}

const UNSEEN = /(?!\n)[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

/** Spells out each character that a terminal would hide or obey, since the planner would read it. */
export function visible(text: string): string {
  return text.replace(UNSEEN, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
