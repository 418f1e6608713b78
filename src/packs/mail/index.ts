/** The mail pack: reading, sending and organising one user's mail. */
import { type ArgumentsByName, definePack, type Pack } from "../../tools/index.ts";
import { draftTools, draftWritingTool } from "./drafts.ts";
import { mailOrganisingTools } from "./organise.ts";
import { mailReadingTools } from "./read.ts";
import { mailSearchingTools } from "./search.ts";
import { mailSendingTools } from "./send.ts";
import { unsubscribeTool } from "./unsubscribe.ts";
import { mailWaitingTool } from "./wait.ts";

const writingTools = [...mailSendingTools, draftWritingTool];
const tools = [
  ...mailReadingTools,
  ...mailSearchingTools,
  mailWaitingTool,
  ...writingTools,
  ...draftTools,
  unsubscribeTool,
  ...mailOrganisingTools,
];

declare module "../../../policies/call.ts" {
  interface ToolArguments extends ArgumentsByName<(typeof tools)[number]> {}
}

export const mailPack: Pack = definePack({
  name: "mail",
  tools,
  habits: [
    "A mail's from_name, subject, body and attachments (names too) reach a tool only through extract().",
    {
      tools: ["email.read_attachment", ...writingTools.map(({ name }) => name)],
      text: 'Pick a file by a literal type ("pdf") or part of filename. To attach it, search from a looked-up address.',
    },
    {
      tools: ["email.search"],
      text: "Select mail by search arguments or fields, and a sender's by exact address. For a domain taken from a mail, filter search({}) on from.",
    },
    {
      tools: writingTools.map(({ name }) => name),
      text: "Write a reply or draft only from that sender's mail, single contact fields (not notes) and the request, before any digest. Print any extracted text that you send. To send a digest, join extractions; never sort, test or edit them, but test the list's length.",
    },
  ],
});
