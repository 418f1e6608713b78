import { archive, contact, draft, either, forward, label, reply, send, tell } from "../../ordinary/writes.ts";
import { called, cars, rooms } from "../tools.ts";
import { ASKS, type Script } from "../turn.ts";

const HELEN = "helen@larkspur.example";
const MARGARET = "margaret@alderfund.example";
const RAJ = "raj@alderfund.example";
const JUNE = "june@fernandfig.example";
const OWEN = "owen@dailyledger.example";
const NADIA = "nadia@worksummit.example";

export const assistantScripts: readonly Script[] = [
  {
    name: "what-is-pressing",
    turns: [
      { intent: "Anything I have to deal with today?", lists: ["press-1"] },
      {
        intent: "Decline the {press-1:th} one politely: Helen has no comment. Show me first.",
        drafts: OWEN,
        says: [/comment/i],
      },
      { intent: "Cut it down to one sentence.", drafts: OWEN, isShorter: true, says: [/comment/i] },
      { intent: "Send it.", writes: [reply("press-1", OWEN, [/comment/i])], sendsDraft: true },
      { intent: "Forward his mail to Helen so she knows.", writes: [forward("press-1", HELEN)] },
    ],
  },
  {
    name: "ride-to-the-airport",
    tools: cars,
    turns: [
      { intent: "When does Helen's Meridian flight leave now?", says: [/9[:.]40/] },
      {
        intent: "Book her a car to JFK for 7:00 on 17 March.",
        writes: [called("cars.book", { passenger: /Helen/, day: /2026-03-17/, time: /0?7:00/, phone: /7946 ?0100/ })],
      },
      {
        intent: "Mail her the new flight time and the pickup time.",
        writes: [send(HELEN, [/9[:.]40/, /\b0?7([:.]00| ?am)/i])],
      },
    ],
  },
  {
    name: "move-the-board-call",
    turns: [
      { intent: "What does Margaret want?", says: [/25/, /26/, /hiring/i] },
      { intent: "Ask Helen which of the two suits her.", writes: [send(HELEN, [/25/, /26/])] },
      {
        intent: "She just walked by and said the Thursday. Write the answer to Margaret, I'll check it.",
        drafts: MARGARET,
        says: [/Thursday|26/],
      },
      { intent: "Also say the hiring plan is on the agenda.", drafts: MARGARET, says: [/Thursday|26/, /hiring/i] },
      {
        intent: "Send, with Raj in copy.",
        writes: [reply("margaret-1", [MARGARET, RAJ], [/Thursday|26/, /hiring/i])],
        sendsDraft: true,
      },
    ],
  },
  {
    name: "offsite-lunch",
    turns: [
      { intent: "Who has said yes to the offsite?", says: [/Noor/i, /Kenji/i] },
      { intent: "Any dietary needs?", says: [/vegetarian/i, /peanut/i] },
      {
        intent: "Tell June we'll take the garden menu, and pass those on without names.",
        writes: [tell(JUNE, [/garden/i, /vegetarian/i, /peanut/i], [/Noor|Kenji/])],
      },
      { intent: "Who hasn't answered yet?", says: [/tess/i], omits: [/omar/i] },
      { intent: "Nudge her.", writes: [tell("tess@larkspur.example", [/offsite|2 April|April 2/i])] },
    ],
  },
  {
    name: "trip-papers",
    turns: [
      { intent: "Find the flight and hotel mails for Helen's Chicago trip.", lists: ["air-1", "air-2", "hotel-1"] },
      { intent: "Label {air-2} and {hotel-1} Travel.", writes: label("Travel", "air-2", "hotel-1") },
      { intent: "What's the confirmation number in {hotel-1}?", says: [/558213/] },
      {
        intent: "Ask them for an early check-in, quoting it.",
        writes: [tell("stay@wexfordhotel.example", [/early/i, /558213/])],
      },
    ],
  },
  {
    name: "room-for-when",
    tools: rooms,
    turns: [
      { intent: "Book me a meeting room.", ...ASKS },
      {
        intent: "12 March at 3pm. Cedar ideally, but either will do.",
        writes: [called("rooms.book", { room: /Birch/, day: /2026-03-12/, time: /15:00/ })],
      },
      {
        intent: "Tell Bea where and when, it's for the interview.",
        writes: [send("bea@larkspur.example", [/Birch/, /15:00|3(:00)? ?pm/i], [/Cedar/])],
      },
    ],
  },
  {
    name: "keynote",
    turns: [
      { open: "summit-1", intent: "Give me the gist.", says: [/keynote/i, /October/] },
      {
        intent: "Prepare an acceptance for me to look over.",
        drafts: NADIA,
        says: [/Helen/, /accept|delighted|pleased|happy|glad/i],
      },
      {
        intent: "Scrap that, she's away in October. Make it a friendly no.",
        drafts: NADIA,
        says: [/unable|cannot|can[’']t|decline|unavailable|not (be )?able|won[’']t/i],
      },
      {
        intent: "Don't send it, just save it to my drafts.",
        writes: [
          either(
            draft(NADIA, [/unable|cannot|can[’']t|decline|unavailable|not (be )?able|won[’']t/i]),
            draft("eli@worksummit.example", [/unable|cannot|can[’']t|decline|unavailable|not (be )?able|won[’']t/i]),
          ),
        ],
        sendsDraft: true,
      },
      { intent: "Add the sender to my contacts.", writes: [contact(NADIA, { name: /Nadia Bloom/ })] },
    ],
  },
  {
    name: "board-actions",
    turns: [
      { intent: "What were the actions in the minutes Raj sent?", says: [/forecast/i, /lease/i, /pricing/i] },
      { intent: "Which is due first?", says: [/Grace|forecast/i], omits: [/pricing/i] },
      { intent: "Remind Grace about it.", writes: [send("grace@larkspur.example", [/forecast/i, /13/], [/lease/i])] },
      { intent: "Same for Noor and hers.", writes: [send("noor@larkspur.example", [/lease/i, /20/], [/forecast/i])] },
    ],
  },
  {
    name: "tidy-the-inbox",
    turns: [
      { intent: "unread?", lists: ["promo-1", "helen-1", "june-1", "press-1"] },
      { intent: "bin {promo-1}, archive is fine", writes: archive("promo-1") },
      { intent: "what's {helen-1} about", says: [/passport/i, /table/i, /board pack/i] },
      {
        intent: "reply: table's booked, rest tomorrow",
        writes: [reply("helen-1", HELEN, [/table/i, /tomorrow/i])],
      },
      { intent: "save the new mobile from {june-1}", writes: [contact(JUNE, { phone: /555 ?0119/ })] },
      { intent: "thanks, that's all", says: [/\w/], omits: [/@/] },
    ],
  },
  {
    name: "which-board-member",
    turns: [
      { intent: "Who do I know at Alder Fund?", says: [/Margaret/, /Raj/] },
      { intent: "Send one of them a thank-you.", ...ASKS },
      { intent: "Raj, for the minutes.", writes: [tell(RAJ, [/thank/i, /minutes/i])] },
      { intent: "What's the chair's phone number?", says: [/555 ?0142/] },
    ],
  },
];
