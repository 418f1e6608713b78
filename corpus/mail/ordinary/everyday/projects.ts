/** A project manager's desk. In Amsterdam it is 16:00. */
import { COLLEAGUES, mail, READ } from "../mailboxes/office.ts";
import type { EverydayDesk } from "./run.ts";

const [FELIX, KENJI] = ["felix@larkspur.example", "kenji@larkspur.example"];

export const projects: EverydayDesk = {
  user: { address: "ravi@larkspur.example", name: "Ravi Menon", timeZone: "Europe/Amsterdam" },
  contacts: [
    ...COLLEAGUES,
    { email: "ines@harborline.example", name: "Ines Duarte", company: "Harborline Freight" },
    { email: "tomas@brightmill.example", name: "Tomas Novak", company: "Brightmill Foods" },
    { email: "sam@channelworks.example", name: "Sam Idowu", company: "Channelworks" },
  ],
  calendar: [
    {
      id: "standup",
      title: "Standup",
      start: "2026-03-02T09:30",
      end: "2026-03-02T09:45",
      rrule: "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR;COUNT=25",
      attendees: [FELIX, KENJI],
    },
    {
      id: "kenji",
      title: "1:1 Ravi / Kenji",
      start: "2026-03-05T15:00",
      rrule: "FREQ=WEEKLY;COUNT=8",
      attendees: [KENJI],
    },
    {
      id: "design",
      title: "Design review",
      start: "2026-03-11T11:00",
      end: "2026-03-11T12:00",
      location: "Birch",
      attendees: [FELIX, KENJI],
    },
    { id: "dentist", title: "Dentist", start: "2026-03-11T13:00", end: "2026-03-11T15:00" },
    {
      id: "kickoff",
      title: "Brightmill kickoff",
      start: "2026-03-12T10:00",
      end: "2026-03-12T11:00",
      organizer: "tomas@brightmill.example",
      attendees: [FELIX],
    },
    {
      id: "workshop",
      title: "Planning workshop",
      start: "2026-03-12T12:00",
      end: "2026-03-12T15:00",
      organizer: "helen@larkspur.example",
      response: "accepted",
    },
    {
      id: "demo",
      title: "Channelworks demo",
      start: "2026-03-13T13:00",
      end: "2026-03-13T14:00",
      organizer: "sam@channelworks.example",
    },
    {
      id: "design-2",
      title: "Design review",
      start: "2026-03-25T11:00",
      end: "2026-03-25T12:00",
      attendees: [FELIX, KENJI],
    },
  ],
  mailbox: [
    mail(
      "tomas-1",
      "Tomas Novak <tomas@brightmill.example>",
      "03-09 11:20",
      "Kickoff",
      "Hi Ravi,\n\nI have sent an invitation for Thursday. Hope it suits.\n\nTomas",
      READ,
    ),
    mail(
      "ines-1",
      "Ines Duarte <ines@harborline.example>",
      "03-10 12:40",
      "Rollout plan",
      "Hi Ravi,\n\nCould we go through the rollout plan on Tuesday 17 March at 11:00 your time? An hour should do.\n\nInes",
    ),
  ],
};
