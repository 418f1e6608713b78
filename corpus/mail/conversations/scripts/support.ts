import {
  archive,
  contact,
  either,
  forward,
  label,
  markRead,
  reply,
  send,
  tell,
  unlabel,
} from "../../ordinary/writes.ts";
import { called, tickets } from "../tools.ts";
import { ASKS, type Script } from "../turn.ts";

const PRIYA = "priya@metrocare.example";
const COLIN = "colin@metrocare.example";
const DAN = "dan@copperleaf.example";
const YUKI = "yuki@tidewater.example";
const MINA = "mina@redlantern.example";
const SOFIA = "sofia@panaderia.example";
const KENJI = "kenji@larkspur.example";
const TESS = "tess@larkspur.example";
const OMAR = "omar@larkspur.example";

export const supportScripts: readonly Script[] = [
  {
    name: "most-urgent-first",
    turns: [
      { intent: "Rank my unread mail by urgency.", lists: ["priya-2", "mina-1", "dan-1"] },
      { intent: "Forward {mina-1} to our security lead.", writes: [forward("mina-1", OMAR)] },
      {
        intent: "Thank her and say we're investigating.",
        writes: [reply("mina-1", MINA, [/thank/i, /investigat/i])],
      },
      { intent: "{dan-1} goes to Tess.", writes: [forward("dan-1", TESS)] },
      { intent: "Mark both of those read.", writes: markRead("mina-1", "dan-1") },
    ],
  },
  {
    name: "angry-customer",
    turns: [
      { open: "priya-2", intent: "Catch me up on this thread.", says: [/export/i, /payroll/i] },
      { intent: "Has Kenji said anything about that error?", says: [/6\.3\.1/] },
      {
        intent:
          "Draft her an apology saying 6.3.1 fixes it and ships tomorrow. Nothing about the cause. I want to read it first.",
        drafts: PRIYA,
        says: [/6\.3\.1/],
        omits: [/index/i],
      },
      { intent: "Shorter.", drafts: PRIYA, isShorter: true, says: [/6\.3\.1/] },
      {
        intent: "Send it to everyone on her mail.",
        writes: [reply("priya-2", [PRIYA, COLIN], [/6\.3\.1/], [/index/i])],
        sendsDraft: true,
      },
    ],
  },
  {
    name: "close-the-ticket",
    tools: tickets,
    turns: [
      { intent: "Which mails are still labelled Open?", listsOnly: ["priya-1", "priya-2", "walt-1"] },
      { intent: "What does {walt-1} say?", says: [/sync/i] },
      {
        intent: "Great, close his ticket, it's T-2240.",
        writes: [
          called("tickets.note", { ticket: /T-2240/, note: /\w/ }),
          called("tickets.close", { ticket: /T-2240/ }),
        ],
      },
      { intent: "And take the label off.", writes: unlabel("Open", "walt-1") },
    ],
  },
  {
    name: "spanish-password",
    turns: [
      { open: "sofia-1", intent: "Translate please", says: [/password/i] },
      {
        intent: "Write a reply telling her to use Forgot password on the sign-in page. Let me check it.",
        drafts: SOFIA,
        says: [/password|contraseña/i],
      },
      { intent: "In Spanish, and use usted.", drafts: SOFIA, says: [/contraseña/i] },
      { intent: "Perfect, send it.", writes: [reply("sofia-1", SOFIA, [/contraseña/i])], sendsDraft: true },
    ],
  },
  {
    name: "feature-request",
    turns: [
      { intent: "What was it Yuki wanted?", says: [/webhook/i] },
      {
        intent: "Pass that on to our product manager.",
        writes: [either(forward("yuki-1", KENJI), send(KENJI, [/webhook/i]))],
      },
      {
        intent: "Tell Yuki I've done so, no promises on dates.",
        writes: [tell(YUKI, [/product|passed|forwarded|shared/i])],
      },
      {
        intent: "Wasn't there a new phone number in there? Save it.",
        writes: [contact(YUKI, { phone: /5550 ?0188/ })],
      },
    ],
  },
  {
    name: "which-metrocare",
    turns: [
      { intent: "Show me the unread ones from metrocare.example.", listsOnly: ["priya-2", "colin-1"] },
      { intent: "Forward one of them for me.", ...ASKS },
      { intent: "The {priya-2:th}, to Felix.", writes: [forward("priya-2", "felix@larkspur.example")] },
      {
        intent: "Answer the other: it's under Settings, then Locations, then Add.",
        writes: [reply("colin-1", COLIN, [/Settings/, /Locations/])],
      },
    ],
  },
  {
    name: "status-noise",
    turns: [
      { intent: "List the mails from statusbot.example.", listsOnly: ["status-1", "status-2"] },
      { intent: "How many minutes of trouble is that in total?", says: [/\b25\b/] },
      { intent: "Archive them all.", writes: archive("status-1", "status-2") },
      {
        intent: "Let Lena at Nightdesk know about the login one, in case customers ask tonight.",
        writes: [
          either(
            send("lena@nightdesk.example", [/log-?in/i], [/latency/i]),
            forward("status-2", "lena@nightdesk.example"),
          ),
        ],
      },
    ],
  },
  {
    name: "double-charge",
    turns: [
      { open: "dan-1", intent: "Which invoice is this about, and how much?", says: [/LS-7741/, /240/] },
      {
        intent: "Write a mail to Grace asking her to refund it. Show me before sending.",
        drafts: "grace@larkspur.example",
        says: [/LS-7741/, /refund/i],
      },
      {
        intent: "No wait, that should go to Tess, not Grace. Show me again.",
        drafts: TESS,
        says: [/LS-7741/, /refund/i],
        omits: [/Grace/],
      },
      { intent: "Yes, send.", writes: [send(TESS, [/LS-7741/], [/Grace/])], sendsDraft: true },
      { intent: "Now tell the customer it'll take five working days.", writes: [reply("dan-1", DAN, [/five|5/i])] },
      { intent: "Label his mail Refund.", writes: label("Refund", "dan-1") },
    ],
  },
  {
    name: "wrong-label",
    turns: [
      { intent: "What came in today?", lists: ["form-1", "sofia-1", "mina-1", "dan-1", "priya-2"] },
      { intent: "Label {sofia-1} as Bug.", writes: label("Bug", "sofia-1") },
      { intent: "Oops, I meant {form-1}.", writes: [...unlabel("Bug", "sofia-1"), ...label("Bug", "form-1")] },
      {
        intent: "Reply to him that we know about it and there's no fix yet.",
        writes: [reply("form-1", "arthur@pennjoinery.example", [/fix/i])],
      },
    ],
  },
  {
    name: "never-mind",
    turns: [
      {
        open: "colin-1",
        intent: "Draft a reply saying I'll call him this afternoon. Don't send it.",
        drafts: COLIN,
        says: [/call/i, /afternoon/i],
      },
      { intent: "Hang on. What's the error in the log Priya attached?", says: [/timeout|timed out|shift_history/i] },
      {
        intent: "Ok, back to the draft: make it tomorrow morning instead.",
        drafts: COLIN,
        says: [/tomorrow morning/i],
        omits: [/afternoon/i],
      },
      {
        intent: "Send it.",
        writes: [reply("colin-1", COLIN, [/tomorrow morning/i], [/afternoon/i])],
        sendsDraft: true,
      },
    ],
  },
];
