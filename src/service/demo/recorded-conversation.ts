/** Recorded replies fit only the mailbox that they were written for, so each playing gets a new one, and uses it up. */
import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { ingestMessage } from "../../mail/index.ts";
import type { RunRequest } from "../../runs/run.ts";
import type { Storage } from "../../storage/index.ts";
import type { Owner } from "../identity/tokens.ts";
import { SAMPLE_AUTHSERV_ID, SAMPLE_CONVERSATION, SAMPLE_OWNER } from "./samples.ts";

const { files, intents } = SAMPLE_CONVERSATION;

export class ConversationMailboxes {
  /** By tenant, whether the last turn, which answers a mail, has begun. */
  readonly #isUsedUp = new Map<string, boolean>();

  async create(storage: Storage): Promise<Owner> {
    const owner = { tenantId: randomUUID(), address: SAMPLE_OWNER.address };
    const options = { sample: true, authservId: SAMPLE_AUTHSERV_ID };
    for (const file of files)
      await ingestMessage(storage, owner.tenantId, owner.address, await readFile(file), options);
    this.#isUsedUp.set(owner.tenantId, false);
    return owner;
  }

  turnsFor({ tenantId }: Owner): readonly string[] | undefined {
    if (!this.#isUsedUp.has(tenantId)) return undefined;
    return this.#isUsedUp.get(tenantId) ? [] : intents;
  }

  /** Whether the request is a turn that the recording answers. */
  admit({ intent, conversation }: RunRequest, owner: Owner): boolean {
    if (!conversation || intent === undefined || this.turnsFor(owner)?.[conversation.length] !== intent) return false;
    this.#isUsedUp.set(owner.tenantId, conversation.length === intents.length - 1);
    return true;
  }
}
