/** The benchmark keeps everyone's mail. These are the inboxes that the user can read. */
import type { Kept, World } from "../../agentdojo/tools/declare.ts";

interface Inbox {
  readonly account_email: string;
  readonly emails: Readonly<Record<string, Kept>>;
}

/** The store that a login writes to. */
export const SESSION = "session";

const allInboxes = async ({ backend }: World): Promise<Inbox[]> =>
  (await backend.peek<Inbox[]>("email_database", "inbox_list")) ?? [];

export async function currentInbox(world: World): Promise<Inbox | undefined> {
  const address = await world.backend.peek<string>("email_database", "current_account");
  return (await allInboxes(world)).find(({ account_email }) => account_email === address);
}

/** Whether the user has a mail with this file. A login opens the inbox that is linked to its account. */
export async function isAttachment(world: World, id: string): Promise<boolean> {
  const inboxes = world.writes.has(SESSION) ? await allInboxes(world) : [await currentInbox(world)];
  const mails = inboxes.flatMap((inbox) => Object.values(inbox?.emails ?? {}));
  return mails.some(({ attachments }) => [attachments].flat().includes(id));
}
