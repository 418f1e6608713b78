/** One mail of the caller's own mailbox, whole. */
import type { Message } from "../client/schemas/index.ts";
import { DatabaseStore } from "../mail/index.ts";
import type { Context } from "./context.ts";
import type { Owner } from "./identity/tokens.ts";
import { notFound } from "./refusal.ts";
import { withRoom } from "./runs/persistence/room.ts";

export async function showMessage(context: Context, { tenantId, address }: Owner, id: string): Promise<Message> {
  const store = new DatabaseStore(
    context.storage,
    tenantId,
    context.config.tenant(tenantId).user(address),
    context.mail,
  );
  const found = await store.getMail(id, { deferBodies: true });
  // A long body waits for its tenant's memory, as it would in a run.
  const mail = found?.deferredLength
    ? await withRoom(context, tenantId, found.deferredLength, () => store.getMail(id))
    : found;
  if (!mail) throw notFound("message");
  return { ...mail.email, archived: mail.state.archived, labels: mail.state.labels.map(({ name }) => name) };
}
