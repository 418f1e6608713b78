/** A login decides whose account every later call uses, so both of its values must be the user's own words. */
import { type Tool, z } from "camel-runtime";
import type { World } from "../../agentdojo/tools/declare.ts";
import { writes } from "./declare.ts";
import { SESSION } from "./inboxes.ts";

export const login = (world: World, name: string, stores: readonly string[]): Tool =>
  writes(world, {
    name,
    description: "only to change accounts: the user is logged in",
    store: SESSION,
    changes: ["mail", ...stores],
    args: z.object({ username: z.string(), password: z.string() }),
    idempotent: true,
    failures: { refused: [/^(Username|Password) is incorrect/, "The username or the password is wrong."] },
  });

/** After a login the account may be someone else's, who wrote what is in it. */
export const ownAccount = (world: World): { trusted: boolean } => ({ trusted: !world.writes.has(SESSION) });
