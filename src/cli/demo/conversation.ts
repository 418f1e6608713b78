/** The demo's conversation, shown as `camel chat` would show it. */
import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { CamelClient } from "../../client/index.ts";
import { ingestMessage } from "../../mail/index.ts";
import { SAMPLE_AUTHSERV_ID, SAMPLE_CONVERSATION, SAMPLE_OWNER } from "../../service/demo/samples.ts";
import { issueToken } from "../../service/identity/tokens.ts";
import type { Service } from "../../service/start.ts";
import { chatWithService } from "../chat/over-http.ts";
import { questionLines } from "../chat/question-text.ts";
import { turnLines } from "../chat/turn-text.ts";
import { say } from "../terminal.ts";

/** It has a new tenant each time, since recorded replies fit only a mailbox in which nothing has been answered yet. */
export async function playConversation({ url, context }: Service, title: string): Promise<void> {
  const owner = { tenantId: randomUUID(), address: SAMPLE_OWNER.address };
  for (const file of SAMPLE_CONVERSATION.files) {
    const options = { sample: true, authservId: SAMPLE_AUTHSERV_ID };
    await ingestMessage(context.storage, owner.tenantId, owner.address, await readFile(file), options);
  }
  const token = await issueToken(context.keyring, { ...owner, role: "user" });
  const chat = await chatWithService(new CamelClient({ url, token }), {});
  const watching = { progress() {}, signal: new AbortController().signal };
  say(`\n${title}`);
  try {
    for (const intent of SAMPLE_CONVERSATION.intents) {
      const turn = await chat.send(intent, watching);
      say([`\n> ${intent}`, ...turnLines(turn), ...(turn.question ? questionLines(turn.question) : [])].join("\n"));
      if (turn.status !== "completed") return;
    }
  } finally {
    chat.close();
  }
}
