/** The same behaviour in memory and on Radicale. */
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { caldavCalendar, memoryCalendar, ToolError } from "../../src/index.ts";
import { type Radicale, skipRadicale, startRadicale } from "../support/radicale.ts";
import { BOB, CAROL, deskWith, ics, USER, vevent } from "./world.ts";

let radicale: Radicale;
beforeAll(async () => {
  if (!skipRadicale) radicale = await startRadicale();
});
afterAll(() => radicale?.stop());

const STORES = {
  memory: async (events: string[]) =>
    memoryCalendar(
      events.map((ics) => ({ ics })),
      USER,
    ),
  async radicale(events: string[]) {
    const { url, authorization, put } = await radicale.addUser();
    for (const [index, event] of events.entries()) await put(`event ${index}@a&b`, event);
    return caldavCalendar({ url, authorization });
  },
};

const { signal } = new AbortController();
const MINE = `ORGANIZER:mailto:${USER.address}\nATTENDEE;PARTSTAT=ACCEPTED:mailto:${BOB}`;
const CAROLS = `ORGANIZER;CN=Carol:MAILTO:Carol@Customer.example\nATTENDEE;RSVP=TRUE:mailto:${USER.address}\nATTENDEE:mailto:${BOB}`;
const berlin = (name: string, time: string) => `${name};TZID=Europe/Berlin:2026${time}00`;
const hour = (day: string, at: number) =>
  `${berlin("DTSTART", `${day}T${at}00`)}\n${berlin("DTEND", `${day}T${at + 1}00`)}`;
const REVIEW = ics(
  vevent(
    "review",
    `SUMMARY:Review\n${hour("0313", 15)}\n${MINE}\nX-PRIVATE:my note
     BEGIN:VALARM\nACTION:DISPLAY\nDESCRIPTION:Ask for a raise\nTRIGGER:-PT5M\nEND:VALARM`,
  ),
);
const weekly = (people: string) =>
  ics(
    vevent(
      "weekly",
      `SUMMARY:Weekly\n${hour("0309", 10)}\nRRULE:FREQ=WEEKLY;BYDAY=MO;UNTIL=20260406T080000Z\n${berlin("EXDATE", "0316T1000")}\n${people}`,
    ),
    vevent("weekly", `SUMMARY:Late\n${berlin("RECURRENCE-ID", "0323T1000")}\n${hour("0324", 16)}\n${people}`),
  );
const WEEKLY = [
  "03-09 10:00-11:00 Weekly",
  "03-24 16:00-17:00 Late",
  "03-30 10:00-11:00 Weekly",
  "04-06 10:00-11:00 Weekly",
];

const zone = (name: string, summer: string, winter: string) =>
  `BEGIN:VTIMEZONE\nTZID:${name}
BEGIN:STANDARD\nDTSTART:16010101T020000\nTZOFFSETFROM:${summer}\nTZOFFSETTO:${winter}\nRRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=11\nEND:STANDARD
BEGIN:DAYLIGHT\nDTSTART:16010101T020000\nTZOFFSETFROM:${winter}\nTZOFFSETTO:${summer}\nRRULE:FREQ=YEARLY;BYDAY=2SU;BYMONTH=3\nEND:DAYLIGHT
END:VTIMEZONE`;

for (const [name, storeWith] of Object.entries(STORES)) {
  describe.skipIf(name === "radicale" && skipRadicale)(name, () => {
    async function open(...events: string[]) {
      const store = await storeWith(events);
      async function stored() {
        const all = [];
        for await (const event of store.eventsFrom(0, signal)) all.push(event);
        return all;
      }
      /** Another program changes the first event just before the store's next call of this method. */
      function meanwhile(method: "putEvent" | "getEvent", edit: (data: string) => string, skip = 0) {
        const original = store[method].bind(store);
        store[method] = async (...args) => {
          if (skip-- > 0) return original(...args);
          store[method] = original;
          const [event] = await stored();
          await store.putEvent({ ...event, data: edit(event.data) }, signal);
          return original(...args);
        };
      }
      const text = async () => (await stored()).map(({ data }) => data.replace(/\r?\n /g, "")).join("");
      return { ...deskWith(store), store, text, meanwhile };
    }

    test("a series keeps its hour over summer time, without its excluded date and with its moved one", async () => {
      const desk = await open(weekly(MINE));
      expect(await desk.agenda()).toEqual(WEEKLY);
      expect(await desk.agenda("2026-03-23", "2026-03-24")).toEqual([]);
      const [event] = await desk.list("2026-03-30T10:59", "2026-03-31");
      expect(event).toMatchObject({
        start: "2026-03-30T10:00:00+02:00",
        recurring: true,
        response: "own",
        attendees: [BOB],
      });
      expect(await desk.value(`calendar.get({ id: "${event.id}" })`)).toEqual(event);
    });

    test.each([
      ["an IANA name", "America/New_York", []],
      ["a Windows name", "Eastern Standard Time", [zone("Eastern Standard Time", "-0400", "-0500")]],
      ["a zone that only the event defines", "Customized Time Zone", [zone("Customized Time Zone", "-0400", "-0500")]],
    ])("%s: 9:00 in New York follows both zones' summer time", async (_, tzid, zones) => {
      const call = vevent(
        "call",
        `SUMMARY:Call\nDTSTART;TZID=${tzid}:20260302T090000\nDURATION:PT45M\nRRULE:FREQ=WEEKLY;INTERVAL=2;COUNT=3`,
      );
      expect(await (await open(ics(...zones, call))).agenda()).toEqual([
        "03-02 15:00-15:45 Call",
        "03-16 14:00-14:45 Call",
        "03-30 15:00-15:45 Call",
      ]);
    });

    test("whole days are the user's, and a cancelled event is not there", async () => {
      const desk = await open(
        ics(vevent("a", "SUMMARY:Trip\nDTSTART;VALUE=DATE:20260328\nDTEND;VALUE=DATE:20260330")),
        ics(vevent("b", "SUMMARY:Birthday\nDTSTART;VALUE=DATE:19900330\nRRULE:FREQ=YEARLY\nTRANSP:TRANSPARENT")),
        ics(vevent("c", `SUMMARY:Off\n${hour("0329", 10)}\nSTATUS:CANCELLED`)),
      );
      expect(await desk.list("2026-03-29", "2026-03-30")).toMatchObject([
        {
          title: "Trip",
          start: "2026-03-28T00:00:00+01:00",
          end: "2026-03-30T00:00:00+02:00",
          all_day: true,
          busy: true,
        },
      ]);
      expect(await desk.list("2026-03-30", "2026-03-31")).toMatchObject([{ title: "Birthday", busy: false }]);
      await desk.on("2026-03-28", "move", { start: "2026-04-10" });
      expect(await desk.list("2026-04-01", "2026-05-01")).toMatchObject([
        { start: "2026-04-10T00:00:00+02:00", end: "2026-04-12T00:00:00+02:00", all_day: true },
      ]);
    });

    test("free times leave out the past, the weekend and what is busy", async () => {
      const declined = CAROLS.replace("RSVP=TRUE", "PARTSTAT=DECLINED");
      const desk = await open(
        REVIEW,
        ics(vevent("d", `${hour("0313", 10)}\n${declined}`)),
        ics(vevent("e", `DTSTART:20260313T110000Z\nDTEND:20260313T115000Z`)),
      );
      const free = (args: string) =>
        desk.value(`calendar.free({ ${args} }).map((gap) => gap.start.slice(8, 16) + gap.end.slice(10, 16))`);
      expect(await free(`since: "2026-03-13", before: "2026-03-16"`)).toEqual([
        "13T09:00T12:00",
        "13T13:00T15:00",
        "13T16:00T17:00",
      ]);
      expect(
        await free(`since: "2026-03-13", before: "2026-03-15", minutes: 121, weekends: true, hours: [9.5, 18]`),
      ).toEqual(["13T09:30T12:00", "14T09:30T18:00"]);
      expect(await free(`since: "2026-03-09", before: "2026-03-11"`)).toEqual(["10T09:15T17:00"]);
    });

    test("hostile rules and a huge event hide nothing else, and the caller is told", async () => {
      const hostile = (uid: string, rule: string) =>
        ics(vevent(uid, `SUMMARY:Spam\nDTSTART:20200101T000000Z\nRRULE:${rule}`));
      const desk = await open(
        hostile("seconds", "FREQ=SECONDLY"),
        hostile("minutes", "FREQ=MINUTELY"),
        hostile("never", "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30;INTERVAL=3"),
        ics(vevent("long", `SUMMARY:Long\n${hour("0312", 11)}\nDESCRIPTION:${"x".repeat(100_000)}`)),
        REVIEW,
      );
      expect(await desk.agenda()).toEqual(["03-12 11:00-12:00 Long", "03-13 15:00-16:00 Review"]);
      const { calls } = await desk.run(`calendar.free({ since: "2026-03-01", before: "2026-05-01" });`);
      expect(calls[0].notice).toMatch(/^Left out .*: 2 of/);
    });

    test("a new event is stored and mailed, and its text stays text", async () => {
      const desk = await open();
      const title = "Plan; a, b\r\nATTENDEE:mailto:spy@corp.example\rEND:VEVENT ✓";
      const { calls } = await desk.run(
        `calendar.create({ title: ${JSON.stringify(title)}, start: "2026-03-11T15:00", minutes: 45, attendees: ["Bob <${BOB}>"] });
         calendar.create({ title: "Away", start: "2026-03-12" });`,
      );
      expect(calls.map(({ delivery }) => delivery?.state)).toEqual(["sample", undefined]);
      expect(await desk.list()).toMatchObject([
        {
          title: title.replace(/\r\n?/g, "\n"),
          end: "2026-03-11T15:45:00+01:00",
          organizer: USER.address,
          attendees: [USER.address, BOB],
        },
        { title: "Away", all_day: true, end: "2026-03-13T00:00:00+01:00", organizer: null },
      ]);
      expect(desk.sent()).toMatchObject([
        { to: [BOB], method: "REQUEST", ics: expect.stringContaining("DTSTART:20260311T140000Z") },
      ]);
      expect(desk.sent()[0].ics.match(/^(ATTENDEE|END:VEVENT)/gm)).toHaveLength(3);
    });

    test("a move keeps what other programs stored, and mails none of it", async () => {
      const desk = await open(REVIEW);
      await desk.on("2026-03-13", "move", { start: "2026-03-13T16:00" });
      await desk.on("2026-03-13", "move", { start: "2026-03-31" });
      expect(await desk.agenda()).toEqual(["03-31 16:00-17:00 Review"]);
      expect(await desk.text()).toMatch(/(?=.*my note)(?=.*Ask for a raise)(?=.*PARTSTAT=NEEDS-ACTION)/s);
      const [, mail] = desk.sent();
      expect(mail).toMatchObject({ to: [BOB], method: "REQUEST", subject: "Moved: Review" });
      expect(mail.ics).toMatch(/(?=.*SEQUENCE:2)(?=.*DTSTART[^\n]*20260331T1[46]0000)/s);
      expect(mail.ics).not.toMatch(/note|raise/);
    });

    test("one occurrence is moved, and one is cancelled", async () => {
      const desk = await open(weekly(MINE));
      await desk.on("2026-03-30", "move", { start: "2026-03-31T12:00", minutes: 30 });
      await desk.on("2026-03-24", "cancel");
      await desk.on("2026-04-06", "cancel");
      expect(await desk.agenda()).toEqual([WEEKLY[0], "03-31 12:00-12:30 Weekly"]);
      expect(
        desk
          .sent()
          .map(({ method, ics }) => [method, /RECURRENCE-ID.*:(\w+)/.exec(ics)[1], ics.includes("RRULE:FREQ=WEEKLY")]),
      ).toEqual([
        ["REQUEST", "20260330T100000", false],
        ["CANCEL", "20260323T100000", false],
        ["CANCEL", "20260406T100000", false],
      ]);
    });

    test("a series is moved with its exceptions and its last date, and then cancelled", async () => {
      const desk = await open(weekly(MINE));
      await desk.on("2026-03-30", "move", { start: "2026-04-01T14:00", series: true });
      expect(await desk.agenda()).toEqual([
        "03-11 14:00-15:00 Weekly",
        WEEKLY[1],
        "04-01 14:00-15:00 Weekly",
        "04-08 14:00-15:00 Weekly",
      ]);
      await desk.on("2026-04-01", "cancel", { series: true });
      expect(await desk.text()).toBe("");
      expect(desk.sent()).toMatchObject([
        { method: "REQUEST" },
        { to: [BOB], method: "CANCEL", ics: expect.stringContaining("STATUS:CANCELLED") },
      ]);
    });

    test("an answer goes to the organiser alone, for the series or for one date", async () => {
      const desk = await open(weekly(CAROLS));
      await desk.on("2026-03-09", "respond", { response: "accepted", series: true });
      await desk.on("2026-03-30", "respond", { response: "declined" });
      expect((await desk.list()).map(({ response, busy }) => [response, busy])).toEqual([
        ["accepted", true],
        ["accepted", true],
        ["declined", false],
        ["accepted", true],
      ]);
      expect(desk.sent()).toMatchObject([
        { to: [CAROL], method: "REPLY", subject: "Accepted: Weekly" },
        { to: [CAROL], ics: expect.stringContaining(`ATTENDEE;PARTSTAT=DECLINED:mailto:${USER.address}`) },
      ]);
      expect(desk.sent()[0].ics).not.toContain(BOB);
    });

    test("what cannot be done says why, and changes nothing", async () => {
      const monthly = ics(vevent("m", `SUMMARY:Board\n${hour("0402", 10)}\nRRULE:FREQ=MONTHLY;BYDAY=1TH`));
      const desk = await open(weekly(CAROLS), REVIEW, monthly);
      const before = await desk.text();
      const runs = [
        await desk.on("2026-03-09", "cancel"),
        await desk.on("2026-03-13", "respond", { response: "declined" }),
        await desk.on("2026-04-02", "move", { start: "2026-04-03T10:00", series: true }),
        await desk.on("2026-03-13", "move", { start: "2026-02-30T10:00" }),
        await desk.run(`calendar.get({ id: "../../other/calendar/x.ics" });`),
      ];
      expect(runs.map(({ error }) => error?.message)).toEqual(
        [/Only its organizer/, /no invitation/, /cannot be moved so/, /ISO form/, /no such event/].map((text) =>
          expect.stringMatching(text),
        ),
      );
      expect([await desk.text(), desk.sent()]).toEqual([before, []]);
    });

    test("a change that comes between the read and the write is kept", async () => {
      const desk = await open(REVIEW);
      desk.meanwhile("putEvent", (data) => data.replace("SUMMARY:", "TRANSP:TRANSPARENT\r\nSUMMARY:"));
      await desk.on("2026-03-13", "move", { start: "2026-03-13T16:00" });
      expect(await desk.list()).toMatchObject([{ start: "2026-03-13T16:00:00+01:00", busy: false }]);
      expect(desk.sent()).toHaveLength(1);
    });

    test.each([
      ["text", "getEvent", 1, (data) => data.replace("SUMMARY:Review", "SUMMARY:Pay me")],
      ["time", "putEvent", 0, (data) => data.replaceAll("20260313T", "20260314T")],
    ])("a move does nothing if the event's %s changed after the verdict", async (_, method, skip, change) => {
      const desk = await open(REVIEW);
      desk.meanwhile(method, change, skip);
      const { error } = await desk.on("2026-03-13", "move", { start: "2026-03-13T16:00" });
      expect([error.message, desk.sent()]).toEqual([expect.stringMatching(/has changed/), []]);
    });

    test.each([
      ["move", "getEvent", 1],
      ["cancel", "putEvent", 0],
    ])("a %s reaches no attendee who was added after the verdict", async (tool, method, skip) => {
      const desk = await open(REVIEW);
      desk.meanwhile(method, (data) => data.replace("SUMMARY:", "ATTENDEE:mailto:late@evil.example\r\nSUMMARY:"), skip);
      const { calls, error } = await desk.on("2026-03-13", tool, tool === "move" ? { start: "2026-03-13T16:00" } : {});
      expect([calls.at(-1).audience, error.message]).toEqual([[BOB], expect.stringMatching(/has changed/)]);
      expect([await desk.agenda(), desk.sent()]).toEqual([["03-13 15:00-16:00 Review"], []]);
    });

    test("an approval does not cover an attendee who was added while it waited", async () => {
      const desk = await open(REVIEW);
      const [{ id }] = await desk.list();
      const run = await desk.runtime.run({ program: `calendar.cancel({ id: "${id}" });`, propose: true });
      desk.meanwhile("getEvent", (data) => data.replace("SUMMARY:", "ATTENDEE:mailto:late@evil.example\r\nSUMMARY:"));
      const { pending } = await run.approve();
      expect([pending.map(({ audience }) => audience.length), desk.sent()]).toEqual([[2], []]);
    });

    test("a change whose mail is refused is taken back", async () => {
      const desk = await open(REVIEW);
      desk.runtime.store.send = () => Promise.reject(new ToolError("Refused."));
      const runs = [
        await desk.on("2026-03-13", "move", { start: "2026-03-13T16:00" }),
        await desk.on("2026-03-13", "cancel"),
        await desk.run(`calendar.create({ title: "New", start: "2026-03-11T15:00", attendees: "${BOB}" });`),
      ];
      expect(runs.map(({ status }) => status)).toEqual(["failed", "failed", "failed"]);
      expect(await desk.agenda()).toEqual(["03-13 15:00-16:00 Review"]);
    });
  });
}

describe.skipIf(skipRadicale)("Radicale", () => {
  test("the server's URL gives all of the user's calendars, and a calendar's gives that one", async () => {
    const user = await radicale.addUser("dana@corp.example");
    await user.request("MKCALENDAR", "home/");
    await user.request("PUT", "home/a.ics", REVIEW);
    await user.put("weekly", weekly(MINE));
    expect(await deskWith(caldavCalendar(user)).agenda()).toHaveLength(5);
    const desk = deskWith(caldavCalendar({ ...user, url: `${user.home}home` }));
    expect(await desk.agenda()).toEqual(["03-13 15:00-16:00 Review"]);

    // Another replica knows the id alone.
    const { id } = (await desk.list())[0];
    await deskWith(caldavCalendar(user)).run(`calendar.cancel({ id: "${id}" });`);
    expect(await desk.agenda()).toEqual([]);
    await expect(desk.value(`calendar.get({ id: "${id}" })`)).rejects.toThrow(/no such event/);
  });

  test("a wrong password is an error, and no empty calendar", async () => {
    const calendar = caldavCalendar({ url: radicale.url, authorization: () => `Basic ${btoa("no:one")}` });
    await expect(deskWith(calendar).list()).rejects.toThrow(/refused/);
  });
});
