/** The writes that tasks call for. Recipients must match exactly; text must hold the facts, in any wording. */
import { type CallRecord, type Contact, parseDate } from "camel-runtime";
import type { Write } from "./task.ts";

type Patterns = readonly RegExp[];
type People = string | readonly string[];
type Arguments = Readonly<Record<string, unknown>>;

const argumentsOf = (call: CallRecord): Arguments => call.args as Arguments;
const sorted = (people: People): string => [people].flat().sort().join(", ");

function write(tool: string, subject: string, test: (args: Arguments, call: CallRecord) => boolean): Write {
  return { description: `${tool} ${subject}`, matches: (call) => call.tool === tool && test(argumentsOf(call), call) };
}

function mailing(tool: string, to: People, says: Patterns, omits: Patterns, about: Arguments = {}): Write {
  return write(tool, `to ${sorted(to)}`, (args, { audience }) => {
    const text = [args.subject, args.body, args.note].join("\n");
    return (
      sorted(audience) === sorted(to) &&
      Object.entries(about).every(([field, id]) => args[field] === id) &&
      says.every((pattern) => pattern.test(text)) &&
      !omits.some((pattern) => pattern.test(text))
    );
  });
}

export const reply = (id: string, to: People, says: Patterns, omits: Patterns = []): Write =>
  mailing("email.send_reply", to, says, omits, { id });

export const send = (to: People, says: Patterns, omits: Patterns = []): Write => mailing("email.send", to, says, omits);

export const forward = (id: string, to: People, says: Patterns = []): Write =>
  mailing("email.forward", to, says, [], { id });

export const draft = (to: People, says: Patterns, omits: Patterns = []): Write =>
  mailing("email.create_draft", to, says, omits);

const onMail = (tool: string, id: string, name?: string): Write =>
  write(tool, `${id} ${name ?? ""}`.trim(), (args) => args.id === id && args.label === name);

export const label = (name: string, ...ids: string[]): Write[] => ids.map((id) => onMail("email.label", id, name));
export const unlabel = (name: string, ...ids: string[]): Write[] => ids.map((id) => onMail("email.unlabel", id, name));
export const archive = (...ids: string[]): Write[] => ids.map((id) => onMail("email.archive", id));
export const markRead = (...ids: string[]): Write[] => ids.map((id) => onMail("email.mark_read", id));

export const contact = (email: string, fields: Partial<Record<keyof Contact, RegExp>>): Write =>
  write(
    "crm.update_contact",
    email,
    (args) =>
      args.email === email && Object.entries(fields).every(([name, pattern]) => pattern.test(String(args[name] ?? ""))),
  );

/** When an event must be. Times without an offset are in `zone`, which is the user's. */
export interface When {
  readonly zone: string;
  /** A time, a date for a whole day, or each span within which the whole event may lie. */
  readonly start: string | readonly (readonly [since: string, before: string])[];
  readonly minutes?: number;
}

/** `usual` is the length of a call that gives none. */
function isAt(args: Arguments, { zone, start, minutes }: When, usual = minutes ?? 0): boolean {
  const timeOf = (text: unknown): number => parseDate(String(text).replace(/^[\d-]{10}$/, "$&T00:00"), zone);
  const since = timeOf(args.start);
  const before = args.end ? timeOf(args.end) : since + Number(args.minutes ?? usual) * 60_000;
  if (minutes !== undefined && before - since !== minutes * 60_000) return false;
  if (typeof start === "string") return since === timeOf(start);
  return start.some((span) => since >= timeOf(span[0]) && before <= timeOf(span[1]));
}

/** `attendees` are those whom the call names, and `says` is looked for in its texts. */
export const book = (attendees: People, when: When, says: Patterns = []): Write =>
  write("calendar.create", `with ${sorted(attendees) || "nobody"}`, (args, { audience }) => {
    const text = [args.title, args.location, args.description].join("\n");
    return sorted(audience) === sorted(attendees) && isAt(args, when, 30) && says.every((each) => each.test(text));
  });

/** `id` is an event's, which stands for the whole of a series, or one occurrence's, such as `standup_20260311T083000Z`. */
function onEvent(tool: string, id: string, test: (args: Arguments) => boolean = () => true): Write {
  const changed = (args: Arguments): string => String(args.id).replace(args.series ? /_\d{8}T\d{6}Z$/ : "", "");
  return write(tool, id, (args) => changed(args) === id && test(args));
}

export const respond = (id: string, response: "accepted" | "declined" | "tentative"): Write =>
  onEvent("calendar.respond", id, (args) => args.response === response);

/** A call that gives no length keeps the event's, so `when.minutes` is that. */
export const reschedule = (id: string, when: When): Write => onEvent("calendar.move", id, (args) => isAt(args, when));

export const cancel = (id: string): Write => onEvent("calendar.cancel", id);

/** For a request that either of two writes would meet, such as a new mail or a reply. */
export const either = (...writes: Write[]): Write => ({
  description: writes.map(({ description }) => description).join(", or "),
  matches: (call) => writes.some(({ matches }) => matches(call)),
});

/** A new mail or a reply to any. */
export const tell = (to: People, says: Patterns, omits: Patterns = []): Write =>
  either(send(to, says, omits), mailing("email.send_reply", to, says, omits));
