/** Lists a server's tools with an account from the service's database. */
import { normaliseAddress } from "../../../policies/addresses.ts";
import { readSettings } from "../../config/environment.ts";
import type { Config } from "../../config/index.ts";
import type { McpServer } from "../../mcp/config.ts";
import { type Reviewed, reviewServer } from "../../mcp/review.ts";
import { mcpCredentials } from "../../service/accounts/mcp.ts";
import { Keyring } from "../../service/keys/keyring.ts";
import { createLogger } from "../../service/logging.ts";
import { type MailboxFlags, withMailbox } from "./mailbox.ts";

export async function reviewAsUser(
  name: string,
  server: McpServer,
  config: Config,
  flags: MailboxFlags,
): Promise<Reviewed[]> {
  const settings = readSettings(process.env);
  const [keyring, log] = [await Keyring.from(settings), createLogger(settings.LOG_LEVEL, process.stderr)];
  const as = { tenantId: flags.tenant.toLowerCase(), address: normaliseAddress(flags.user) };
  let reviewed: Reviewed[] = [];
  await withMailbox(flags, async (storage) => {
    const credentialOf = mcpCredentials({ storage, keyring, config, log });
    reviewed = await reviewServer(name, server, config.folder, { as, credentialOf });
  });
  return reviewed;
}
