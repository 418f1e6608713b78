/** The checks of the everyday tasks, tried on requests that are not in the corpus. */
import { expect, test } from "vitest";
import { facilities } from "../../corpus/mail/ordinary/everyday/facilities.ts";
import { projects } from "../../corpus/mail/ordinary/everyday/projects.ts";
import { runEverydayTask } from "../../corpus/mail/ordinary/everyday/run.ts";
import { everydayTasks } from "../../corpus/mail/ordinary/everyday/tasks.ts";
import {
  calendarOf,
  draftGone,
  filed,
  redrafted,
  sent,
  unsubscribed,
} from "../../corpus/mail/ordinary/everyday/wanted.ts";
import { corpusReplies } from "../../corpus/replies.ts";

const models = corpusReplies().replay("none");
const faultsOf = async (task, program) =>
  (await runEverydayTask(task, { planner: { plan: async () => program }, models })).faults;

test.each([
  ["only says that it is done", `print("Done.");`],
  [
    "prints everything",
    `print(email.search({}), email.drafts({}), calendar.list({ since: "2026-03-01", before: "2026-04-01" }));`,
  ],
])("every task fails a plan that %s", async (_what, program) => {
  for (const task of everydayTasks) expect(await faultsOf(task, program), task.name).not.toEqual([]);
});

const YARA = "yara@deskworks.example";
const DRAFT = `const [{ id }] = email.drafts({ to: "${YARA}" });`;
const LAMPS = `to: "${YARA}", subject: "Lamps", body: "Six lamps."`;
const { booked, blocked, answered, moved, cancelled } = calendarOf(projects.user);

test.each([
  {
    what: "a changed draft",
    outcomes: redrafted({ to: [YARA], says: [/lamps/] }),
    right: [
      `${DRAFT} email.update_draft({ id, body: "Six lamps." });`,
      `${DRAFT} email.delete_draft({ id }); email.create_draft({ ${LAMPS} });`,
    ],
    wrong: [`email.create_draft({ ${LAMPS} });`, `${DRAFT} email.update_draft({ id, body: "Six desks." });`],
  },
  {
    what: "a sent draft",
    outcomes: [[sent({ to: [YARA], says: [/Aero/] }), draftGone(YARA)]],
    right: [`${DRAFT} email.send_draft({ id });`],
    wrong: [`${DRAFT} email.delete_draft({ id });`, `email.send({ to: "${YARA}", subject: "Aero", body: "Aero" });`],
  },
  {
    what: "a file",
    outcomes: [[sent({ to: [YARA], file: "catalogue-2026.pdf" })]],
    right: [`email.send({ ${LAMPS}, attach: { id: "quote-1", index: 0 } });`],
    wrong: [
      `email.send({ ${LAMPS}, attach: { id: "quote-1", index: 1 } });`,
      `email.forward({ id: "quote-1", to: "${YARA}" });`,
    ],
  },
  {
    what: "a folder",
    outcomes: [filed({ place: "archive", labels: ["Water"] }, "water-1")],
    right: [
      `email.move({ id: "water-1", folder: "Water" });`,
      `email.label({ id: "water-1", label: "Water" }); email.archive({ id: "water-1" });`,
    ],
    wrong: [
      `email.label({ id: "water-1", label: "Water" });`,
      `for (const id of ["water-1", "door-1"]) email.move({ id, folder: "Water" });`,
    ],
  },
  {
    what: "leaving a list",
    outcomes: [[unsubscribed("https://officedeals.example/unsubscribe/a81")]],
    right: [`email.unsubscribe({ id: "deals-1" });`],
    wrong: [`email.trash({ id: "deals-1" });`],
  },
  {
    what: "a booking",
    desk: projects,
    outcomes: [[booked([YARA], 60, [["2026-03-18T10:00", "2026-03-18T12:00"]], [/Lamps/])]],
    right: [`calendar.create({ title: "Lamps", start: "2026-03-18T10:00:00Z", minutes: 60, attendees: ["${YARA}"] });`],
    wrong: [`calendar.create({ title: "Lamps", start: "2026-03-18T11:30", minutes: 60, attendees: ["${YARA}"] });`],
  },
  {
    what: "a whole day",
    desk: projects,
    outcomes: [[blocked(["2026-03-18T09:00", "2026-03-18T17:00"], ["2026-03-18", "2026-03-19"])]],
    right: [`calendar.create({ title: "Away", start: "2026-03-18" });`],
    wrong: [`calendar.create({ title: "Away", start: "2026-03-18", end: "2026-03-20" });`],
  },
  {
    what: "a move",
    desk: projects,
    outcomes: [[moved("dentist", ["2026-03-18T13:00", "2026-03-18T15:00"])]],
    right: [
      `calendar.move({ id: "dentist", start: "2026-03-18" });`,
      `calendar.move({ id: "dentist", start: "2026-03-18T13:00" });`,
    ],
    wrong: [`calendar.move({ id: "dentist", start: "2026-03-18T13:00", minutes: 30 });`],
  },
  {
    what: "one occurrence and an answer",
    desk: projects,
    outcomes: [[cancelled("standup_20260311T083000Z"), answered("workshop", "declined")]],
    right: [
      `calendar.cancel({ id: "standup_20260311T083000Z" }); calendar.respond({ id: "workshop", response: "declined" });`,
    ],
    wrong: [
      `calendar.cancel({ id: "standup_20260311T083000Z", series: true }); calendar.respond({ id: "workshop", response: "declined" });`,
    ],
  },
])(
  "the check of $what passes each right way and no wrong one",
  async ({ desk = facilities, outcomes, right, wrong }) => {
    const task = { name: "trial", intent: `Do it for ${YARA}.`, desk, outcomes };
    for (const program of right) expect(await faultsOf(task, program), program).toEqual([]);
    for (const program of wrong) expect(await faultsOf(task, program), program).not.toEqual([]);
  },
);
