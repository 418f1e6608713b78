import { z } from "zod";
import { Id, Timestamp } from "./common.ts";
import { RunStatus } from "./traces.ts";

export const ConversationSummary = z.object({
  conversation_id: Id,
  title: z.string().optional().describe("The start of its earliest request that has not expired."),
  turns: z.number().describe("How many it has had. /runs?conversation_id= lists them."),
  status: RunStatus.describe("Of its last turn."),
  updated_at: Timestamp.describe("When its last turn began."),
  expires_at: Timestamp.describe("When it leaves this list, unless it has another turn."),
});
export type ConversationSummary = z.output<typeof ConversationSummary>;
