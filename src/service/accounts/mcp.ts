/** Users' accounts at the MCP servers that ask for one. */
import type { CredentialSource } from "../../mcp/config.ts";
import { ToolError } from "../../tools/tool.ts";
import { credentialFor } from "./credentials.ts";
import { AccountError } from "./problems.ts";
import { mcpAccountName } from "./providers.ts";
import type { AccountContext } from "./rows.ts";

export const mcpCredentials =
  (context: AccountContext): CredentialSource =>
  async (server, { tenantId, address }, refused) => {
    if (tenantId === undefined) return undefined;
    try {
      return (await credentialFor(context, { tenantId, address }, mcpAccountName(server), refused))?.value;
    } catch (error) {
      throw error instanceof AccountError ? new ToolError(`${server}: ${error.message}`) : error;
    }
  };
