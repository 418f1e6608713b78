import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Series } from "../../src/packs/calendar/ical/series.ts";
import { skipRadicale } from "../support/radicale.ts";
import { BOB, CAROL, deskWith, ics, USER, vevent } from "./world.ts";

/** Python's dateutil comes with Radicale. Each rule starts at its own first match, as RFC 5545 asks. */
const DATEUTIL = `
import datetime, json, sys
from dateutil.rrule import rrulestr
def expand(rule):
    start = next(iter(rrulestr(rule.split(";UNTIL")[0], dtstart=datetime.datetime(2023, 12, 28, 9, 30))))
    found = rrulestr(rule, dtstart=start).between(datetime.datetime(2025, 12, 1), datetime.datetime(2026, 12, 31), inc=True)
    return [start.strftime("%Y%m%dT%H%M%SZ"), [each.isoformat() + ".000Z" for each in found]]
print(json.dumps([expand(rule) for rule in json.load(sys.stdin)]))`;

const PATTERNS = [
  ["HOURLY;BYHOUR=9,10,15;BYDAY=MO;BYMINUTE=0,45", "DAILY", "DAILY;BYMONTH=1,3;BYHOUR=8,20", "DAILY;BYDAY=MO,FR"],
  [
    "WEEKLY",
    "WEEKLY;BYDAY=SU,TU",
    "WEEKLY;BYDAY=MO,SA,SU",
    "MONTHLY",
    "MONTHLY;BYMONTHDAY=31",
    "MONTHLY;BYMONTHDAY=-1,15",
  ],
  ["MONTHLY;BYDAY=2TU,-1FR", "MONTHLY;BYDAY=5WE", "MONTHLY;BYDAY=FR;BYMONTHDAY=13", "YEARLY", "YEARLY;BYMONTH=2,8"],
  ["MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1,2", "YEARLY;BYMONTH=11;BYDAY=4TH", "YEARLY;BYDAY=20MO,-2SU"],
  ["YEARLY;BYYEARDAY=100,-1", "YEARLY;BYWEEKNO=20,-3;BYDAY=MO,SU", "YEARLY;BYMONTHDAY=7"],
].flat();

test.skipIf(skipRadicale)("300 rules give the dates that dateutil does", () => {
  const parts = fc.tuple(
    fc.constantFrom(...PATTERNS),
    fc.constantFrom("", "", ";INTERVAL=2", ";INTERVAL=5"),
    fc.constantFrom("", ";WKST=SU", ";WKST=TH"),
    fc.constantFrom("", "", ";COUNT=30", ";COUNT=130", ";UNTIL=20260615T093000"),
  );
  const rules = fc.sample(parts, { numRuns: 300, seed: 1 }).map((each) => `FREQ=${each.join("")}`);
  const expected = JSON.parse(execFileSync("/usr/bin/python3", ["-c", DATEUTIL], { input: JSON.stringify(rules) }));
  const range = { since: Date.parse("2025-12-01"), before: Date.parse("2026-12-31") };
  for (const [at, rule] of rules.entries()) {
    const [start, dates] = expected[at];
    // A start after UNTIL is no valid event.
    if (rule.includes("UNTIL") && start > "20260615") continue;
    const found = new Series(ics(vevent("a", `DTSTART:${start}\nRRULE:${rule}`)), "UTC").occurrencesIn(range);
    expect(
      found.map(({ since }) => new Date(since).toISOString()),
      rule,
    ).toEqual(dates);
  }
  expect(expected.filter(([, dates]) => dates.length > 0).length).toBeGreaterThan(200);
});

const upTo = (count: number) => [...Array(count).keys()].join();
const AT = "DTSTART:20260311T100000Z";
const HOSTILE = {
  "a day that never comes": "DTSTART:10010101T000000Z\nRRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30;COUNT=2",
  "each second of a year": `${AT}\nRRULE:FREQ=YEARLY;BYDAY=MO,TU,WE,TH,FR;BYHOUR=${upTo(24)};BYMINUTE=${upTo(60)};BYSECOND=${upTo(60)}`,
  "a series of events that last for ages": "DTSTART:10010101T000000Z\nDURATION:P9999999W\nRRULE:FREQ=DAILY",
  "many rules": `${AT}\n${"RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30\n".repeat(20_000)}`,
  "many parameters": `${AT}\nSUMMARY${";A=b".repeat(200_000)}:x`,
  "many parameters that look escaped": `${AT}\nSUMMARY;A=b${"\\;A=b".repeat(200_000)}:x`,
  "many zones": `${AT}\nRRULE:FREQ=DAILY\n${upTo(9000).replace(/\d+,?/g, (n) => `EXDATE;TZID=No/${Number.parseInt(n, 10)}:20260311T100000\n`)}`,
  "deep nesting": `${AT}\n${"BEGIN:X\n".repeat(200_000)}`,
  "too much text": `${AT}\nDESCRIPTION:${"x".repeat(6_000_000)}`,
  "too much text in all": `${AT}\nRRULE:FREQ=HOURLY\nDESCRIPTION:${"x".repeat(20_000)}`,
  "an offset of a million years": `${AT}\nRECURRENCE-ID;TZID=X:20260311T100000\nEND:VEVENT\nBEGIN:VTIMEZONE\nTZID:X
    BEGIN:STANDARD\nDTSTART:20000101T000000\nTZOFFSETTO;VALUE=DURATION:P52000000W\nEND:STANDARD\nEND:VTIMEZONE
    BEGIN:VEVENT\n${AT}\nRECURRENCE-ID:20260312T100000Z`,
  "no start": "SUMMARY:x",
  "a start that is none": "DTSTART:20261399T990000Z",
  "a line that is none": `${AT}\nnonsense`,
};

test.each(Object.entries(HOSTILE))("%s is left out, and the other events are listed", async (_, lines) => {
  const desk = deskWith([{ ics: ics(vevent("a", lines)) }, { title: "Real", start: "2026-03-11T09:00" }]);
  const { output, calls } = await desk.run(
    `print(calendar.list({since:"2026-03-01",before:"2026-05-01"}).map(e=>e.title).join())`,
  );
  expect([output[0].text, calls[0].notice]).toEqual(["Real", expect.stringMatching(/: 1 of/)]);
});

test("a Windows zone name needs no VTIMEZONE, and a time with no zone is the user's", async () => {
  const at = (start: string) => ({ ics: ics(vevent("a", `SUMMARY:A\nDTSTART${start}`)) });
  const desk = deskWith([at(";TZID=Pacific Standard Time:20260311T090000"), at(":20260312T090000")]);
  expect(await desk.agenda()).toEqual(["03-11 17:00-17:00 A", "03-12 09:00-09:00 A"]);
});

test("a fortnightly series that moves past the week's end keeps its pairs of days", async () => {
  const desk = deskWith([
    { title: "A", start: "2026-03-13T09:00", rrule: "FREQ=WEEKLY;INTERVAL=2;BYDAY=FR,SU;COUNT=4" },
  ]);
  await desk.on("2026-03-13", "move", { start: "2026-03-14", series: true });
  expect((await desk.agenda()).map((each) => each.slice(0, 11))).toEqual([
    "03-14 09:00",
    "03-16 09:00",
    "03-28 09:00",
    "03-30 09:00",
  ]);
});

test("a guest at one date is told of that date alone, once the user has approved", async () => {
  const own = `ORGANIZER:mailto:${USER.address}\nATTENDEE:mailto:${BOB}`;
  const guest = `RECURRENCE-ID:20260318T100000Z\nDTSTART:20260318T100000Z\nSUMMARY:Demo\n${own}\nATTENDEE:mailto:${CAROL}`;
  const desk = deskWith([
    { ics: ics(vevent("a", `${AT}\nSUMMARY:Prices\nRRULE:FREQ=WEEKLY\n${own}`), vevent("a", guest)) },
  ]);
  const run = await desk.on("2026-03-11", "cancel", { series: true });
  expect(desk.sent()).toEqual([]);
  await run.approve();
  expect(desk.sent().map((mail) => [mail.to, JSON.stringify(mail).includes("Prices")])).toEqual([
    [[BOB], true],
    [[CAROL], false],
  ]);
});
