/** An iCalendar file as the lines that a mail program would show. No rule is expanded and no time is converted. */
import ICAL from "ical.js";

/** The forms of RFC 7265. */
type Property = [name: string, parameters: Record<string, unknown>, type: string, ...values: unknown[]];
type Component = [name: string, properties: Property[], children: Component[]];

const HEADINGS = new Map([
  ["REQUEST", "Invitation"],
  ["CANCEL", "Cancellation"],
  ["REPLY", "Answer to an invitation"],
  ["COUNTER", "Proposal of another time"],
]);
const CAPTIONS = {
  summary: "Title",
  dtstart: "Start",
  dtend: "End",
  duration: "Duration",
  due: "Due",
  rrule: "Repeats",
  exdate: "Except",
  "recurrence-id": "In place of",
  status: "Status",
  location: "Where",
  url: "Link",
  conference: "Call",
  "x-google-conference": "Call",
  organizer: "Organiser",
  attendee: "Attendee",
  comment: "Comment",
  description: "Description",
};

function wordsFor([name, { cn, partstat, tzid }, type, ...values]: Property): string {
  if (type === "recur")
    return Object.entries(values[0] as object)
      .map(([key, value]) => `${key} ${value}`)
      .join("; ");
  const text = values.join(", ");
  if (type === "cal-address") {
    const answer = partstat ? ` (${String(partstat).toLowerCase()})` : "";
    return `${cn ?? ""} <${text.replace(/^mailto:/i, "")}>${answer}`.trim();
  }
  // An event of whole days ends as the next one begins.
  if (type === "date" && name === "dtend") return `before ${text}`;
  return tzid ? `${text} (${tzid})` : text.trim();
}

function entryText([, properties]: Component, heading: string): string {
  const lines = Object.entries(CAPTIONS).flatMap(([wanted, caption]) =>
    properties.filter(([name]) => name === wanted).map((property) => [caption, wordsFor(property)]),
  );
  return [heading, ...lines.flatMap(([caption, words]) => (words ? `${caption}: ${words}` : []))].join("\n");
}

function entriesIn([, properties, children]: Component): string[] {
  const method = String(properties.find(([name]) => name === "method")?.[3]).toUpperCase();
  const entries = children.filter(([name]) => name === "vevent" || name === "vtodo");
  return entries.map((entry) => entryText(entry, HEADINGS.get(method) ?? (entry[0] === "vtodo" ? "Task" : "Event")));
}

/** What is no calendar, or holds no event, is given as it is, with its folded lines joined. */
export function invitationText(source: string): string {
  const unfolded = source.replace(/\r?\n[ \t]/g, "");
  try {
    const parsed = ICAL.parse(unfolded);
    const calendars = (typeof parsed[0] === "string" ? [parsed] : parsed) as Component[];
    return calendars.flatMap(entriesIn).join("\n\n") || unfolded;
  } catch {
    return unfolded;
  }
}
