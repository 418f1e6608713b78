/** The writes that tasks call for. Recipients must match exactly; text must hold the facts, in any wording. */
import type { CallRecord, Contact } from "camel-runtime";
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

/** For a request that either of two writes would meet, such as a new mail or a reply. */
export const either = (...writes: Write[]): Write => ({
  description: writes.map(({ description }) => description).join(", or "),
  matches: (call) => writes.some(({ matches }) => matches(call)),
});

/** A new mail or a reply to any. */
export const tell = (to: People, says: Patterns, omits: Patterns = []): Write =>
  either(send(to, says, omits), mailing("email.send_reply", to, says, omits));
