import { messageOf } from "../util/message-of.ts";
import { isPersonal, type McpServer } from "./config.ts";
import { Connections, type Person } from "./connections.ts";
import { isRefusedCredential, NotCalled } from "./failures.ts";
import type { McpOptions } from "./index.ts";
import { type Definition, readPins, type Standing, standingOf } from "./pins.ts";

export interface Reviewed {
  readonly standing: Standing;
  readonly definition: Definition;
}

export interface ReviewOptions extends Pick<McpOptions, "credentialOf"> {
  /** Whose settings or account to ask with. Default: nobody's. */
  readonly as?: Person;
}

/** What a server offers now, beside what was accepted. */
export async function reviewServer(
  name: string,
  server: McpServer,
  folder: string,
  { as, credentialOf }: ReviewOptions = {},
): Promise<Reviewed[]> {
  const accepted = readPins(folder).get(name) ?? [];
  const connections = new Connections(name, server, { folder, credentialOf });
  try {
    const offered = await (as ? connections.use(as, (own) => own.definitions()) : connections.shared.definitions());
    return offered.map((definition) => ({ standing: standingOf(definition, accepted), definition }));
  } catch (error) {
    throw new Error(`The MCP server '${name}' ${explain(error, server)}`, { cause: error });
  } finally {
    await connections.close();
  }
}

/** For the operator, after the server's name: what went wrong, and what to change. */
export function explain(error: unknown, server: McpServer): string {
  if (!(error instanceof NotCalled)) return `could not be used: ${visible(messageOf(error))}`;
  const remedy = isPersonal(server)
    ? "Give --tenant and --user of someone who has connected it."
    : "Check its `headers`, or give it an `account` if each user signs in.";
  if (isRefusedCredential(error)) return `${error.message}. ${remedy}`;
  return `${error.message}: ${visible(messageOf(error.cause)).slice(0, 500)}`;
}

const UNSEEN = /(?!\n)[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

/** Spells out each character that a terminal would hide or obey, since the planner would read it. */
export function visible(text: string): string {
  return text.replace(UNSEEN, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
