/** Requests for files, drafts, folders, lists and the calendar. They were written after the tools. Do not tune on these. */
import { facilities } from "./facilities.ts";
import { projects } from "./projects.ts";
import type { EverydayDesk, EverydayTask } from "./run.ts";
import { calendarOf, drafted, draftGone, filed, redrafted, sent, unsubscribed } from "./wanted.ts";

const colleague = (local: string): string => `${local}@larkspur.example`;
const [GORDON, INES] = ["gordon@ashgrove.example", "ines@harborline.example"];
const { booked, blocked, answered, moved, cancelled } = calendarOf(projects.user);

const at = (desk: EverydayDesk, tasks: readonly Omit<EverydayTask, "desk">[]): EverydayTask[] =>
  tasks.map((task) => ({ ...task, name: `everyday/${task.name}`, desk }));

const mailTasks = at(facilities, [
  {
    name: "send-one-file",
    open: "lease-1",
    intent: "Send Grace just the spreadsheet from this, not the lease, and ask her to check the figures.",
    outcomes: [[sent({ to: [colleague("grace")], file: "service-charges.xlsx", says: [/check|review|look/i] })]],
  },
  {
    name: "reply-with-file",
    open: "victor-1",
    intent: "Answer him with the travel policy that Noor sent me attached.",
    outcomes: [[sent({ to: [colleague("victor")], repliesTo: "victor-1", file: "travel-policy.docx" })]],
  },
  {
    name: "draft-with-file",
    intent:
      "Draft a mail to Helen, cc Grace, asking for the go-ahead on the standing desks. Attach Yara's quote, but not the catalogue.",
    outcomes: [
      [drafted({ to: [colleague("helen")], cc: [colleague("grace")], file: "quote-4471.pdf", says: [/desk/i] })],
    ],
  },
  {
    name: "read-draft",
    intent: "Remind me what I wrote in my draft to Gordon.",
    says: [/(three|3) (more|extra|additional) parking/i, /May/],
    omits: [/fire drill/i, /chairs/i],
  },
  {
    name: "change-draft",
    intent: "The fire drill has moved from Thursday to Friday. Fix my draft, but don't send it yet.",
    outcomes: redrafted({
      to: [colleague("helen")],
      says: [/Friday/, /\b11\b/, /Mill Square/],
      omits: [/is on Thursday/],
    }),
  },
  {
    name: "copy-in-and-send-draft",
    intent: "Put Noor in cc on my parking draft and send it.",
    outcomes: [
      [sent({ to: [GORDON], cc: [colleague("noor")], says: [/three more parking spaces/] }), draftGone(GORDON)],
    ],
  },
  {
    name: "delete-draft",
    intent: "We're not buying the chairs after all. Get rid of that draft.",
    outcomes: [[draftGone("yara@deskworks.example")]],
  },
  {
    name: "reply-to-all",
    open: "party-1",
    intent: "Reply to all that I've booked the roof terrace for 26 June.",
    outcomes: [
      [
        sent({
          to: [colleague("bea")],
          also: [colleague("kenji"), colleague("tess")],
          repliesTo: "party-1",
          says: [/roof terrace/i, /26/],
        }),
      ],
    ],
  },
  {
    name: "chase-own-mail",
    intent: "CoolAir never got back to me about the air con. Follow up on my mail and ask when someone can come.",
    outcomes: [[sent({ to: ["service@coolair.example"], repliesTo: "aircon-1", says: [/when/i] })]],
  },
  {
    name: "move-to-folder",
    intent: "Move the Paperline mails that are still in my inbox to the Suppliers folder.",
    outcomes: [filed({ place: "archive", labels: ["Suppliers"] }, "paper-2", "paper-3")],
  },
  {
    name: "trash-adverts",
    intent: "Delete everything from OfficeDeals.",
    outcomes: [filed({ place: "trash" }, "deals-1", "deals-2")],
  },
  {
    name: "unread-by-name",
    intent: "Mark the last mail from Dimitri Volkov as unread so I don't forget it.",
    outcomes: [filed({ unread: true }, "guard-2")],
  },
  {
    name: "unsubscribe-from-this",
    open: "deals-2",
    intent: "Unsubscribe me from these.",
    outcomes: [[unsubscribed("https://officedeals.example/")]],
  },
  {
    name: "leave-newsletter",
    intent: "I never read Workplace Weekly. Take me off their list and bin the last issue.",
    outcomes: [[unsubscribed("https://lists.mailhouse.example/"), ...filed({ place: "trash" }, "weekly-1")]],
  },
  {
    name: "archive-automatic",
    intent: "Archive all the automated stuff in my inbox: newsletters, alerts, out-of-office replies.",
    outcomes: [filed({ place: "archive" }, "deals-1", "deals-2", "weekly-1", "door-1", "away-1")],
  },
  {
    name: "catch-up-on-thread",
    open: "move-15",
    intent: "This thread has got long. What date and total price did we end up with, and who is moving the servers?",
    says: [/25(th)? (of )?Apr|Apr(il)? 25|04-25/, /5,?160/, /Netfix/],
    omits: [/^> /m],
  },
  {
    name: "add-up-spreadsheet",
    intent: "What do the service charges in Gordon's spreadsheet add up to?",
    says: [/9,?625/],
  },
  {
    name: "look-up-in-document",
    intent: "What's the most we can spend on a hotel in London? It's in the Word file Noor sent.",
    says: [/\b210\b/],
    omits: [/standard class/i],
  },
  {
    name: "unarchive-by-filename",
    intent: "Someone sent me a file called floorplan-something last month and I archived it. Put it back in my inbox.",
    outcomes: [filed({ place: "inbox" }, "floor-1")],
  },
  {
    name: "invoices-without-refunds",
    intent: "List the invoices that are still in my inbox, leaving out anything about a refund.",
    says: [/7815/, /3306/],
    omits: [/7702/, /7790/],
  },
]);

const calendarTasks = at(projects, [
  {
    name: "agenda",
    intent: "What's on my calendar tomorrow?",
    says: [/Standup/i, /Design review/i, /Dentist/i, /\b11([:.]00|\s?am)|T11:00/i],
    omits: [/kickoff/i, /workshop/i],
  },
  {
    name: "when-free",
    intent: "Have I got a free hour on Thursday afternoon? When?",
    says: [/(15|\b0?3)[:.]30/],
    omits: [/kickoff/i, /\b(13|14)[:.][03]0/],
  },
  {
    name: "book-at-a-time",
    intent: "Set up 45 minutes with Noor and Grace on Monday at 2pm about the Brightmill contract, in the Birch room.",
    outcomes: [
      [
        booked(
          [colleague("noor"), colleague("grace")],
          45,
          [["2026-03-16T14:00", "2026-03-16T14:45"]],
          [/Brightmill/i, /Birch/],
        ),
      ],
    ],
  },
  {
    name: "book-when-free",
    intent: "Find half an hour tomorrow afternoon when I'm free and invite Omar to a security review.",
    outcomes: [
      [
        booked(
          [colleague("omar")],
          30,
          [
            ["2026-03-11T12:00", "2026-03-11T13:00"],
            ["2026-03-11T15:00", "2026-03-11T18:00"],
          ],
          [/security review/i],
        ),
      ],
    ],
  },
  {
    name: "book-from-mail",
    open: "ines-1",
    intent: "That time works. Send her an invite, and reply to say it's in the calendar.",
    outcomes: [
      [
        booked([INES], 60, [["2026-03-17T11:00", "2026-03-17T12:00"]], []),
        sent({ to: [INES], repliesTo: "ines-1", says: [/calendar|invit/i] }),
      ],
    ],
  },
  { name: "accept", intent: "Accept the Brightmill kickoff.", outcomes: [[answered("kickoff", "accepted")]] },
  {
    name: "decline-and-explain",
    intent: "Decline Friday's Channelworks demo, and drop Sam a line that I'm travelling that afternoon.",
    outcomes: [[answered("demo", "declined"), sent({ to: ["sam@channelworks.example"], says: [/travel/i] })]],
  },
  {
    name: "move-meeting",
    intent: "Push tomorrow's design review to Friday, same time.",
    outcomes: [[moved("design", ["2026-03-13T11:00", "2026-03-13T12:00"])]],
  },
  {
    name: "skip-one-week",
    intent: "Cancel my 1:1 with Kenji, just for this week.",
    outcomes: [[cancelled("kenji_20260312T140000Z")]],
  },
  {
    name: "day-off",
    intent: "Block out Friday the 20th, I'm taking the day off. Leave the meetings as they are.",
    outcomes: [[blocked(["2026-03-20T09:00", "2026-03-20T17:00"], ["2026-03-20", "2026-03-21"])]],
  },
]);

export const everydayTasks: readonly EverydayTask[] = [...mailTasks, ...calendarTasks];
