/** One user's calendar, and plans run on it through the library. */
import { createRuntime, type RuntimeOptions } from "../../src/index.ts";

export const USER = { address: "dana@corp.example", name: "Dana", timeZone: "Europe/Berlin" };
/** A Tuesday. Berlin's summer time starts on the 29th, and New York's began on the 8th. */
export const NOW = "2026-03-10T08:05:00.000Z";

export const BOB = "bob@partner.example";
export const CAROL = "carol@customer.example";

export const vevent = (uid: string, lines: string) =>
  `BEGIN:VEVENT\nUID:${uid}\nDTSTAMP:20260101T000000Z\n${lines.trim().replace(/\n\s+/g, "\n")}\nEND:VEVENT`;

const BERLIN = `BEGIN:VTIMEZONE\nTZID:Europe/Berlin
BEGIN:STANDARD\nDTSTART:19701025T030000\nTZOFFSETFROM:+0200\nTZOFFSETTO:+0100\nRRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10\nEND:STANDARD
BEGIN:DAYLIGHT\nDTSTART:19700329T020000\nTZOFFSETFROM:+0100\nTZOFFSETTO:+0200\nRRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3\nEND:DAYLIGHT
END:VTIMEZONE`;

export const ics = (...components: string[]) =>
  `BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:-//Test//EN\n${[BERLIN, ...components].join("\n")}\nEND:VCALENDAR\n`.replaceAll(
    "\n",
    "\r\n",
  );

export function deskWith(calendar: RuntimeOptions["calendar"]) {
  const runtime = createRuntime({ user: USER, mailbox: [], calendar });
  const run = (program: string) => runtime.run({ program, now: NOW });
  async function value(expression: string) {
    const { status, output, error } = await run(`print(JSON.stringify(${expression}));`);
    if (status !== "completed") throw new Error(`${status}: ${error?.message}`);
    // Text from several events is printed with its links defused.
    return JSON.parse(output[0].text.replace(/\[([.:])\]/g, "$1"));
  }
  const listing = (since: string, before: string) => `calendar.list({ since: "${since}", before: "${before}" })`;
  const list = (since = "2026-03-01", before = "2026-05-01") => value(listing(since, before));
  return {
    runtime,
    run,
    value,
    list,
    /** Each event as "03-11 15:00-15:30 Title". */
    agenda: async (...range: string[]) =>
      (await list(...range)).map(
        ({ start, end, title }) => `${start.slice(5, 10)} ${start.slice(11, 16)}-${end.slice(11, 16)} ${title}`,
      ),
    /** Calls a tool on the first event of that day. */
    on: (day: string, tool: string, args: object = {}) =>
      run(`const e = ${listing(day, `${day}T23:59`)}[0]; calendar.${tool}({ id: e.id, ...${JSON.stringify(args)} });`),
    /** The mail that has left, with the lines of its calendar part unfolded. */
    sent: () =>
      runtime.store.sent.map(({ to, subject, body, calendar }) => ({
        to,
        subject,
        body,
        method: calendar.method,
        ics: calendar.content.replace(/\r\n /g, ""),
      })),
  };
}
