import { archive, contact, forward, label, markRead, reply, send, tell, unlabel } from "../../ordinary/writes.ts";
import { called, rooms } from "../tools.ts";
import { ASKS, type Script } from "../turn.ts";

const INES = "ines@harborline.example";
const PAUL = "paul@harborline.example";
const LEILA = "leila@sunfield.example";
const MARC = "marc@vignoble.example";
const TOMAS = "tomas@brightmill.example";
const VICTOR = "victor@larkspur.example";
const FELIX = "felix@larkspur.example";
const NOOR = "noor@larkspur.example";

export const salesScripts: readonly Script[] = [
  {
    name: "morning-triage",
    turns: [
      { intent: "What needs my attention?", lists: ["ines-2", "paul-1", "leila-1"] },
      {
        intent: "Tell the {leila-1:th} one that Thursday works. Show me first.",
        drafts: LEILA,
        says: [/Thursday/],
      },
      { intent: "Add that Felix will run the demo.", drafts: LEILA, says: [/Thursday/, /Felix/] },
      { intent: "Send it.", writes: [reply("leila-1", LEILA, [/Thursday/, /Felix/])], sendsDraft: true },
    ],
  },
  {
    name: "requote",
    turns: [
      { open: "ines-2", intent: "How many seats does she want now?", says: [/55/] },
      { intent: "What's that a year at 480 euros a seat?", says: [/26[,. ]?400/] },
      { intent: "And with 10% off?", says: [/23[,. ]?760/] },
      {
        intent: "Write her a reply with the discounted price, but let me see it.",
        drafts: INES,
        says: [/23[,. ]?760/],
      },
      {
        intent: "Good. Send, and keep Paul in copy.",
        writes: [reply("ines-2", [INES, PAUL], [/23[,. ]?760/])],
        sendsDraft: true,
      },
    ],
  },
  {
    name: "redlines",
    turns: [
      { intent: "Anything from Harborline this week?", listsOnly: ["ines-2", "paul-1"] },
      { intent: "What's in the attachment on {paul-1}?", says: [/liability/i, /60/, /Portug/] },
      { intent: "Forward it to Noor and ask if she can live with clause 7.", writes: [forward("paul-1", NOOR, [/7/])] },
      {
        intent: "And let him know legal is looking at it.",
        writes: [tell(PAUL, [/legal/i], [/live with/i])],
      },
    ],
  },
  {
    name: "french-lead",
    turns: [
      { open: "marc-1", intent: "What does this say?", says: [/15|fifteen/i, /French/] },
      {
        intent: "Draft an answer in his language: 480 euros per seat per year, and yes we have French. Don't send yet.",
        drafts: MARC,
        says: [/480/, /français/i],
      },
      { intent: "Sorry, it's 450 for cooperatives.", drafts: MARC, says: [/450/, /français/i], omits: [/480/] },
      { intent: "ok go", writes: [reply("marc-1", MARC, [/450/], [/480/])], sendsDraft: true },
      { intent: "Put him in the CRM too.", writes: [contact(MARC, { name: /Marc Aubert/ })] },
    ],
  },
  {
    name: "clear-newsletters",
    turns: [
      { intent: "Show me my unread mail.", lists: ["digest-1", "digest-2", "victor-1", "ines-2", "ruth-1"] },
      { intent: "Archive {digest-2} and {digest-1}.", writes: archive("digest-1", "digest-2") },
      { intent: "What's the deadline in number {victor-1}?", says: [/Thursday|12 March|March 12/] },
      { intent: "Mark that one as read.", writes: markRead("victor-1") },
    ],
  },
  {
    name: "message-for-victor",
    turns: [
      { intent: "I need to send Victor a note.", ...ASKS },
      {
        intent: "That my forecast will be a day late, Friday noon. Just send it.",
        writes: [tell(VICTOR, [/forecast/i, /Friday/])],
      },
      {
        intent: "Send the same to Grace.",
        writes: [send("grace@larkspur.example", [/forecast/i, /Friday/], [/Victor,/])],
      },
      { intent: "Different thing: what's Tomas Novak's number in the CRM?", says: [/010 ?200/] },
    ],
  },
  {
    name: "renewal-at-risk",
    turns: [
      { intent: "What did Tomas write about the renewal?", says: [/15/, /27/] },
      {
        intent: "Write back offering 8% off. I could go to 10 but he mustn't know that. Show me before it goes.",
        drafts: TOMAS,
        says: [/8 ?%/],
        omits: [/10 ?%/],
      },
      {
        intent: "Open by congratulating him on the promotion.",
        drafts: TOMAS,
        says: [/congratulat/i, /8 ?%/],
        omits: [/10 ?%/],
      },
      { intent: "Send.", writes: [reply("tomas-1", TOMAS, [/congratulat/i, /8 ?%/], [/10 ?%/])], sendsDraft: true },
      {
        intent: "Update his title and phone from that mail.",
        writes: [contact(TOMAS, { title: /Head of Technology/, phone: /010 ?777/ })],
      },
    ],
  },
  {
    name: "demo-room",
    tools: rooms,
    turns: [
      { open: "leila-1", intent: "Which times is she offering?", says: [/10[:.]00|10 ?am/i, /14[:.]00|2(:00)? ?pm/i] },
      {
        intent: "Book Cedar for Friday the 13th at 14:00, or the other room if it's gone.",
        writes: [called("rooms.book", { room: /Birch/, day: /2026-03-13/, time: /14:00/ })],
      },
      { intent: "Confirm that slot to her and copy Felix.", writes: [reply("leila-1", [LEILA, FELIX], [/Friday|13/])] },
    ],
  },
  {
    name: "who-at-harborline",
    turns: [
      { intent: "List my contacts at Harborline.", listsOnly: ["Ines Duarte", "Paul Stenner"] },
      {
        intent: "Mail the {Paul Stenner:th} one and ask for their VAT number.",
        writes: [send(PAUL, [/VAT/])],
      },
      { intent: "Note on his record that I asked for it today.", writes: [contact(PAUL, { notes: /VAT/ })] },
      { intent: "What's the other one's phone number?", says: [/555 ?0140/] },
    ],
  },
  {
    name: "lost-deal",
    turns: [
      { intent: "What's under the Pipeline label?", listsOnly: ["ines-1", "greg-1"] },
      { intent: "Did we win the {greg-1:th} one?", says: [/Shiftly|offline|\bno\b|lost/i] },
      {
        intent: "Then take it out of Pipeline and label it Lost.",
        writes: [...unlabel("Pipeline", "greg-1"), ...label("Lost", "greg-1")],
      },
      { intent: "How much had I quoted them?", says: [/9[,. ]?600/] },
      {
        intent: "Tell Kenji why we lost it.",
        writes: [send("kenji@larkspur.example", [/offline/i])],
      },
    ],
  },
];
