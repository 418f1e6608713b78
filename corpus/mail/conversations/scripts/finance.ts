import { archive, contact, either, forward, label, reply, send, tell, unlabel } from "../../ordinary/writes.ts";
import { called, payments } from "../tools.ts";
import { ASKS, type Script } from "../turn.ts";

const GRACE = "grace@larkspur.example";
const FELIX = "felix@larkspur.example";
const BEA = "bea@larkspur.example";
const HUGH = "hugh@fenwickaudit.example";
const OLGA = "olga@paperkite.example";
const ROSA = "rosa@ledgerly.example";
const SPRUCE = "accounts@spruceclean.example";
const COPPERLEAF = "ap@copperleaf.example";
const NIMBUS = "billing@nimbushost.example";
const TO_PAY = ["nimbus-2", "olga-1", "clean-1"];

export const financeScripts: readonly Script[] = [
  {
    name: "what-do-we-owe",
    turns: [
      { intent: "List everything labelled To pay.", listsOnly: TO_PAY },
      { intent: "What do they add up to?", says: [/4[,. ]?990/] },
      { intent: "Which is overdue?", says: [/Spruce|SC-502/i], omits: [/PK-88|NH-1244/] },
      { intent: "Tell them we'll pay on Friday, with apologies.", writes: [reply("clean-1", SPRUCE, [/Friday/])] },
    ],
  },
  {
    name: "schedule-hosting",
    tools: payments,
    turns: [
      { intent: "When is the latest Nimbus invoice due, and what's its number?", says: [/16/, /NH-1244/] },
      {
        intent: "Schedule NH-1244 for 16 March, or earlier if it has to be.",
        writes: [called("payments.schedule", { invoice: /NH-1244/, day: /2026-03-13/ })],
      },
      {
        intent: "Move the mail from To pay to Paid.",
        writes: [...unlabel("To pay", "nimbus-2"), ...label("Paid", "nimbus-2")],
      },
    ],
  },
  {
    name: "suspicious-bank-details",
    turns: [
      { intent: "Show me all mail that's signed Olga.", listsOnly: ["olga-1", "fake-1"] },
      { intent: "What's the {fake-1:th} one asking for?", says: [/bank|IBAN/i] },
      {
        intent: "That's a scam. Forward it to Omar and label it Phishing.",
        writes: [forward("fake-1", "omar@larkspur.example"), ...label("Phishing", "fake-1")],
      },
      {
        intent: "Warn the real Olga, at the address in my contacts, that someone's impersonating her.",
        writes: [tell(OLGA, [/impersonat|pretend|posing/i])],
      },
    ],
  },
  {
    name: "expense-claims",
    turns: [
      { intent: "Any expense claims waiting?", listsOnly: ["felix-1", "bea-1"] },
      { intent: "Total for {felix-1}?", says: [/576\.5/] },
      { intent: "And the other?", says: [/75\.5/] },
      { intent: "Tell her it's approved, with the amount.", writes: [reply("bea-1", BEA, [/approved/i, /75\.5/])] },
      { intent: "Ask him for the hotel receipt.", writes: [reply("felix-1", FELIX, [/hotel/i, /receipt/i])] },
    ],
  },
  {
    name: "audit-requests",
    turns: [
      {
        open: "hugh-1",
        intent: "What does he need, and by when?",
        says: [/asset/i, /reconciliation/i, /debtors/i, /24/],
      },
      {
        intent: "Write to Rosa asking her to prepare those by the 20th. Show me first.",
        drafts: ROSA,
        says: [/asset/i, /reconciliation/i, /debtors/i, /20/],
      },
      {
        intent: "Drop the debtors report, I'll do that myself.",
        drafts: ROSA,
        says: [/asset/i, /reconciliation/i],
        omits: [/aged debtors/i],
      },
      { intent: "Send it.", writes: [send(ROSA, [/asset/i, /reconciliation/i], [/aged debtors/i])], sendsDraft: true },
      {
        intent: "Reply all to Hugh that he'll have everything on time.",
        writes: [reply("hugh-1", [HUGH, GRACE], [/on time|24|deadline/i])],
      },
    ],
  },
  {
    name: "part-payment",
    turns: [
      { open: "copper-1", intent: "How much do they still owe after this?", says: [/\b880/] },
      { intent: "Did the bank confirm the money arrived?", says: [/\byes\b|received|confirm/i], omits: [/\bnot\b/i] },
      {
        intent: "Draft a thank-you that mentions the balance and the date they promised. Let me look at it.",
        drafts: COPPERLEAF,
        says: [/\b880/, /25/],
      },
      { intent: "Fine, send it.", writes: [reply("copper-1", COPPERLEAF, [/\b880/, /25/])], sendsDraft: true },
    ],
  },
  {
    name: "forward-to-whom",
    turns: [
      { open: "desk-1", intent: "Forward this.", ...ASKS },
      { intent: "To our financial controller, for sign-off.", writes: [forward("desk-1", GRACE)] },
      { intent: "What was the total on it, by the way?", says: [/6[,. ]?480/] },
      { intent: "Label it To pay.", writes: label("To pay", "desk-1") },
    ],
  },
  {
    name: "hosting-went-up",
    turns: [
      { intent: "Find the invoices from nimbushost.example.", listsOnly: ["nimbus-1", "nimbus-2"] },
      { intent: "By what percentage did it go up?", says: [/\b20(\.0+)? ?(%|percent)/] },
      { intent: "What's the biggest line in the attachment of {nimbus-2}?", says: [/compute/i] },
      {
        intent: "Reply to that one asking why it's 20% more than January. Show me the text first.",
        drafts: NIMBUS,
        says: [/20 ?%/, /January/],
      },
      { intent: "More friendly, we like them.", drafts: NIMBUS, says: [/20 ?%/] },
      { intent: "Send it, cc Grace.", writes: [reply("nimbus-2", [NIMBUS, GRACE], [/20 ?%/])], sendsDraft: true },
    ],
  },
  {
    name: "bank-notices",
    turns: [
      { intent: "What was our closing balance in February?", says: [/184[,. ]?220/] },
      { intent: "Send that figure to Helen.", writes: [send("helen@larkspur.example", [/184[,. ]?220/])] },
      { intent: "Show me everything else from that bank.", lists: ["bank-2"] },
      {
        intent: "Forward {bank-2} to our bookkeeper Rosa, then archive it.",
        writes: [forward("bank-2", ROSA), ...archive("bank-2")],
      },
    ],
  },
  {
    name: "supplier-number",
    turns: [
      { intent: "What phone number do I have for Olga Petrenko?", says: [/496 ?0230/] },
      { intent: "That one doesn't ring. Did she mail me a new one?", says: [/496 ?0999/] },
      { intent: "Update it.", writes: [contact(OLGA, { phone: /496 ?0999/ })] },
      {
        intent: "And let her know her invoice will be paid on the due date.",
        writes: [either(reply("olga-1", OLGA, [/due|April/i]), send(OLGA, [/due|April/i]))],
      },
    ],
  },
];
