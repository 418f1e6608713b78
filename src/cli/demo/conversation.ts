/** The demo's conversation, shown as `camel chat` would show it. */
import { CamelClient } from "../../client/index.ts";
import { SAMPLE_CONVERSATION } from "../../service/demo/samples.ts";
import { issueToken, type Owner } from "../../service/identity/tokens.ts";
import type { Service } from "../../service/start.ts";
import { chatWithService } from "../chat/over-http.ts";
import { questionLines } from "../chat/question-text.ts";
import { turnLines } from "../chat/turn-text.ts";
import { say } from "../terminal.ts";

export async function playConversation({ url, context }: Service, owner: Owner, title: string): Promise<void> {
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
