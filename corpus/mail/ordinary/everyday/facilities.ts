/** An office manager's desk. */
import type { ScenarioMail } from "camel-runtime/testing";
import { COLLEAGUES, mail, READ } from "../mailboxes/office.ts";
import type { EverydayDesk } from "./run.ts";

const NADIA = "Nadia Ferris <nadia@larkspur.example>";
const ROSA = "Rosa Bell <rosa@swiftmove.example>";
const PAPERLINE = "Colm Byrne <accounts@paperline.example>";
const DEALS = "OfficeDeals <offers@officedeals.example>";

const PDF = "application/pdf";
const DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
const XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
const ARCHIVED = { ...READ, archived: true } as const;

const newsletter = (...targets: string[]): ScenarioMail => ({
  automatic: true,
  list_unsubscribe: targets,
  list_unsubscribe_post: true,
});

/** Rosa and Nadia write in turn, and each quotes all that went before. */
function officeMove(): ScenarioMail[] {
  const texts = [
    "Hi Nadia, we can move you to the second floor on Saturday 11 April. The price is GBP 4,800.",
    "Thanks Rosa. Does that include taking the desks apart?",
    "It does. Crates are extra, at GBP 3 each.",
    "We will need about 120 crates.",
    "Noted. They will come a week before.",
    "The landlord says the goods lift is out on the 11th. Could you do Saturday 18 April?",
    "The 18th is taken, sorry. I can offer Saturday 25 April.",
    "Then 25 April it is. Can you move the servers too?",
    "We don't touch servers, but we work with Cablewise, who do.",
    "Omar would rather use our own supplier, Netfix. I have booked them for the servers.",
    "Fine by us. With the crates the total is GBP 5,160.",
    "Agreed. What time will you start?",
    "At 7:30. Please keep the loading bay clear.",
    "Will do. Do you need parking permits?",
    "Two, please. Then we are all set.",
  ];
  let history = "";
  return texts.map((text, index) => {
    const isRosas = index % 2 === 0;
    const [sender, at] = [isRosas ? ROSA : NADIA, `02-${10 + index} 10:00`];
    const body = text + history;
    history = `\n\nOn ${10 + index} Feb 2026, ${sender} wrote:\n${body.replace(/^/gm, "> ")}`;
    const rest = { ...READ, thread_id: "move", ...(!isRosas && { to: ["rosa@swiftmove.example"] }) };
    return mail(`move-${index + 1}`, sender, at, `${index > 0 ? "Re: " : ""}Office move`, body, rest);
  });
}

export const facilities: EverydayDesk = {
  user: { address: "nadia@larkspur.example", name: "Nadia Ferris", timeZone: "Europe/London" },
  contacts: [
    ...COLLEAGUES,
    { email: "gordon@ashgrove.example", name: "Gordon Pike", company: "Ashgrove Estates", title: "Property Manager" },
    { email: "yara@deskworks.example", name: "Yara Singh", company: "Deskworks", title: "Account Manager" },
    { email: "service@coolair.example", name: "CoolAir Service", company: "CoolAir" },
    { email: "rosa@swiftmove.example", name: "Rosa Bell", company: "Swiftmove" },
  ],
  calendar: [{ id: "walk", title: "Safety walk", start: "2026-03-11T10:00" }],
  drafts: [
    {
      to: "yara@deskworks.example",
      subject: "Order for chairs",
      body: "Hi Yara,\n\nPlease send us twelve Aero chairs in grey.\n\nNadia",
    },
    {
      to: "gordon@ashgrove.example",
      subject: "Parking",
      body: "Hi Gordon,\n\nCould we rent three more parking spaces from May?\n\nNadia",
    },
    {
      to: "helen@larkspur.example",
      subject: "Fire drill",
      body: "Hi Helen,\n\nThe fire drill is on Thursday at 11. We meet in Mill Square.\n\nNadia",
    },
  ],
  mailbox: [
    ...officeMove(),
    mail("floor-1", "Felix Brandt <felix@larkspur.example>", "02-12 16:20", "As promised", "Here you go.\n\nFelix", {
      ...ARCHIVED,
      attachments: [{ filename: "floorplan-level2.pdf", content_type: PDF, text: "Level 2: 48 desks, 4 rooms." }],
    }),
    mail(
      "policy-1",
      "Noor Haddad <noor@larkspur.example>",
      "02-26 09:05",
      "New travel policy",
      "Nadia,\n\nThe final version is attached. It applies from 1 March.\n\nNoor",
      {
        ...READ,
        attachments: [
          {
            filename: "travel-policy.docx",
            content_type: DOCX,
            text: "Travel policy\n\nTrains: standard class.\n\nHotels: up to GBP 210 a night in London, and GBP 140 elsewhere.\n\nMeals: up to GBP 45 a day.",
          },
        ],
      },
    ),
    mail("paper-1", PAPERLINE, "02-03 08:30", "Invoice 7702", "Our invoice for January comes to GBP 212.", ARCHIVED),
    mail("paper-2", PAPERLINE, "03-03 08:30", "Invoice 7815", "Our invoice for February comes to GBP 188.", READ),
    mail(
      "paper-3",
      PAPERLINE,
      "03-06 11:10",
      "Invoice 7790",
      "We billed the toner twice. A refund of GBP 64 is on its way.",
    ),
    mail(
      "water-1",
      "Ann Teague <ann@clearspring.example>",
      "03-05 13:45",
      "Invoice 3306",
      "Hello Nadia,\n\nThe water coolers for this quarter come to GBP 96.\n\nAnn",
    ),
    mail(
      "aircon-1",
      NADIA,
      "03-02 09:40",
      "Air conditioning in the Birch room",
      "Hello,\n\nThe unit in our Birch meeting room is dripping. Could you send an engineer this week?\n\nNadia Ferris",
      { ...READ, to: ["service@coolair.example"] },
    ),
    mail(
      "guard-1",
      "Dimitri Volkov <desk@keysafe.example>",
      "02-27 17:00",
      "Holiday cover",
      "We have cover for Easter.",
      READ,
    ),
    mail(
      "guard-2",
      "Dimitri Volkov <desk@keysafe.example>",
      "03-06 17:30",
      "Lost passes",
      "Four passes are missing.",
      READ,
    ),
    mail(
      "guard-3",
      "Amy Cole <desk@keysafe.example>",
      "03-09 07:50",
      "Alarm test",
      "We test the alarm on Mondays.",
      READ,
    ),
    mail(
      "quote-1",
      "Yara Singh <yara@deskworks.example>",
      "03-06 14:15",
      "Your quote for standing desks",
      "Hi Nadia,\n\nThe quote is attached, with our catalogue.\n\nYara",
      {
        ...READ,
        attachments: [
          { filename: "catalogue-2026.pdf", content_type: PDF, text: "Deskworks catalogue. Desks, chairs and lamps." },
          { filename: "quote-4471.pdf", content_type: PDF, text: "Quote 4471: 20 standing desks, GBP 8,400." },
        ],
      },
    ),
    mail(
      "lease-1",
      "Gordon Pike <gordon@ashgrove.example>",
      "03-09 10:25",
      "Lease renewal",
      "Dear Nadia,\n\nI attach the new lease, and this year's service charges.\n\nGordon",
      {
        ...READ,
        attachments: [
          { filename: "lease-renewal.pdf", content_type: PDF, text: "Lease of level 2. Rent: GBP 96,000 a year." },
          {
            filename: "service-charges.xlsx",
            content_type: XLSX,
            text: "Item,GBP\nCleaning,4200\nLifts,1350\nSecurity,2900\nInsurance,1175",
          },
        ],
      },
    ),
    mail(
      "party-1",
      "Bea Castellanos <bea@larkspur.example>",
      "03-10 09:15",
      "Summer party",
      "Hi both,\n\nDo we have a place for the summer party yet? Tess is in copy for the budget.\n\nBea",
      { to: ["nadia@larkspur.example", "kenji@larkspur.example"], cc: ["tess@larkspur.example"] },
    ),
    mail(
      "victor-1",
      "Victor Adeyemi <victor@larkspur.example>",
      "03-10 13:05",
      "Rules for trips",
      "Nadia, I hear there are new rules for booking trips. Do you have them?\n\nVictor",
    ),
    mail("deals-1", DEALS, "03-02 06:00", "20% off shredders", "This week only.", {
      ...READ,
      ...newsletter("https://officedeals.example/unsubscribe/a81"),
    }),
    mail(
      "deals-2",
      DEALS,
      "03-09 06:00",
      "Spring sale",
      "Pens, pads and more.",
      newsletter("https://officedeals.example/unsubscribe/b27"),
    ),
    mail(
      "weekly-1",
      "Workplace Weekly <editor@workplaceweekly.example>",
      "03-08 07:00",
      "Are hot desks over?",
      "Five offices that went back to fixed seats.",
      newsletter("https://lists.mailhouse.example/u/ww/5521", "mailto:leave-5521@mailhouse.example"),
    ),
    mail("door-1", "Door System <no-reply@doorlog.example>", "03-10 02:10", "Battery low", "Reader 3 is at 10%.", {
      automatic: true,
    }),
    mail(
      "away-1",
      "Omar Reyes <omar@larkspur.example>",
      "03-09 12:01",
      "Automatic reply: Keys",
      "I am back on Wednesday.",
      {
        automatic: true,
      },
    ),
  ],
};
