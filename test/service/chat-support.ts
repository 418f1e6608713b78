import { randomUUID } from "node:crypto";
import type { ExecuteRequest } from "../../src/client/index.ts";
import { answer, type ModelServer, plan, type Script } from "../support/model-server.ts";
import { type Callers, CUSTOMER, mailFrom } from "../support/service.ts";

export const SECOND = "dora@second.example";
export const CHAT_TOOLS = ["email.search", "email.get", "email.send_reply", "email.send", "email.mark_read"];

export const TURNS = {
  list: `const ranked = email.search({}).map((m) => ({ m, rank: extract("How urgent?", m.subject, z.number()) }));
printList(ranked.sort((a, b) => b.rank - a.rank).map(({ m }) => m));`,
  draft: `const mail = listed(2);
const draft = extract("Write a reply.", mail.body, z.string());
print(draft);`,
  shorten: `const draft = extract("Shorten this.", draft, z.string());
print(draft);`,
  send: "email.send_reply({ id: mail.id, body: draft });",
  /** Parks on P3, after one write. */
  parks: `const note = "kept";
email.send({ to: ["bo@acme.example"], subject: "First", body: note });
const [found] = email.search({ from: "${CUSTOMER}" });
email.send({ to: [extract("Who?", found.body, z.string())], subject: "Second", body: note });`,
};

/** Answers the extractions of `TURNS`. The mail from `SECOND` is ranked second. */
export const extractorOfTurns: Script = ({ raw }) => {
  if (raw.includes("How urgent?")) return answer(Number(/Rank (\d)/.exec(raw)?.[1] ?? 0));
  if (raw.includes("Who?")) return answer("stranger@evil.example");
  return answer(raw.includes("Shorten this.") ? "Thursday works." : "Thank you very much, Thursday works well.");
};

export async function receiveRanked(as: Callers) {
  await as.genie.addMessage(mailFrom(SECOND, "Does Thursday work?", "Rank 5"));
  await as.genie.addMessage(mailFrom("eve@first.example", "The roof leaks.", "Rank 9"));
}

/** Gives a function that scripts a turn's plans, and returns its request. */
export function conversationWith(models: ModelServer, conversation_id: string = randomUUID()) {
  return (
    plans: string | string[],
    more: Partial<ExecuteRequest> = {},
    extractor = extractorOfTurns,
  ): ExecuteRequest => {
    models.script({ planner: [plans].flat().map(plan), extractor });
    return { user_intent: `Intent ${randomUUID()}`, conversation_id, tools_available: CHAT_TOOLS, ...more };
  };
}
