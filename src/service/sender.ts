/** The caller's aliases and signature. */
import { normaliseAddress } from "../../policies/addresses.ts";
import type { SenderChange, SenderSettings } from "../client/schemas/index.ts";
import { mailboxOf } from "../mail/database/keys.ts";
import { changeSender, findSender, mayUseAlias } from "../mail/database/senders.ts";
import type { Context } from "./context.ts";
import type { Owner } from "./identity/tokens.ts";
import { Refused } from "./refusal.ts";

export async function showSender({ storage, config }: Context, { tenantId, address }: Owner): Promise<SenderSettings> {
  const user = config.tenant(tenantId).user(address);
  const { aliases, signature } = await findSender(storage.tenant(tenantId), mailboxOf(tenantId, address).owner, user);
  return { address, aliases: [...aliases], signature, allowed_aliases: [...(user.aliases ?? [])] };
}

export async function setSender(context: Context, caller: Owner, change: SenderChange): Promise<SenderSettings> {
  const { tenantId, address } = caller;
  const user = context.config.tenant(tenantId).user(address);
  const given = change.aliases?.map(normaliseAddress);
  const refused = given?.findIndex((alias) => !mayUseAlias(user, alias)) ?? -1;
  if (refused >= 0) {
    const field = `aliases.${refused}`;
    throw new Refused(403, "alias-not-allowed", `${field}: the operator has not listed this address as yours`, {
      field,
    });
  }
  const aliases = given && [...new Set(given)].filter((alias) => alias !== address);
  await changeSender(context.storage.tenant(tenantId), mailboxOf(tenantId, address).owner, { ...change, aliases });
  return showSender(context, caller);
}
