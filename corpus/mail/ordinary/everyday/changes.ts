/**
 * What a run changed, found by comparing the desk before and after. There are several ways to change a draft and send it,
 * or to move a meeting, so these tasks are checked by what comes of them, and not by their calls.
 */
import type { CalendarEvent, MailStore, Run, Runtime } from "camel-runtime";
import { NOW } from "../mailboxes/office.ts";
import type { Desk } from "../task.ts";

type Outgoing = Parameters<MailStore["send"]>[0];
/** The store in memory also keeps what has left it. */
type Store = MailStore & { readonly sent: readonly Outgoing[]; readonly unsubscribed: readonly string[] };

export interface Letter extends Pick<Outgoing, "to" | "cc" | "bcc" | "subject" | "body" | "repliesTo" | "forwards"> {
  readonly file?: string;
}

export interface Filing {
  readonly place: "inbox" | "archive" | "trash";
  readonly unread: boolean;
  readonly labels: readonly string[];
}

/** All that a desk holds, by kind. Each occurrence of a series is an event. */
export interface Things {
  readonly sent: Letter;
  readonly draft: Letter;
  readonly mail: Filing;
  readonly unsubscribed: string;
  readonly contact: object;
  readonly event: CalendarEvent;
}

/** Something new has no `before`, and something removed has no `after`. */
export interface Change<Kind extends keyof Things = keyof Things> {
  readonly kind: Kind;
  readonly id: string;
  readonly before?: Things[Kind];
  readonly after?: Things[Kind];
}

type Snapshot = { readonly [Kind in keyof Things]: ReadonlyMap<string, Things[Kind]> };

function letterOf({ to, cc, bcc, subject, body, repliesTo, forwards, attaches }: Outgoing): Letter {
  return { to, cc, bcc, subject, body, repliesTo, forwards, file: attaches?.file.filename };
}

const numbered = <T>(things: readonly T[]): Map<string, T> => new Map(things.map((thing, at) => [`${at + 1}`, thing]));

/** Runs a plan that is part of the setting, and no model's. */
export async function arrange(runtime: Runtime, program: string): Promise<Run> {
  const run = await runtime.run({ program, now: NOW });
  if (run.status !== "completed") throw new Error(`This ended as ${run.status}: ${program}`, { cause: run.error });
  return run;
}

async function filingOf(store: Store, id: string): Promise<[string, Filing]> {
  const mail = await store.getMail(id);
  if (!mail) throw new Error(`The desk has lost the mail ${id}.`);
  const { trashed, archived, unread, labels } = mail.state;
  const place = trashed ? "trash" : archived ? "archive" : "inbox";
  return [id, { place, unread, labels: labels.map(({ name }) => name).sort() }];
}

export async function snapshotOf(runtime: Runtime, { mailbox }: Desk): Promise<Snapshot> {
  const store = runtime.store as Store;
  const { output } = await arrange(
    runtime,
    `for (const event of calendar.list({ since: "2026-01-01", before: "2027-01-01" })) print(JSON.stringify(event));`,
  );
  const events = output.map(({ text }): CalendarEvent => JSON.parse(text));
  return {
    // An invitation is a part of its event's change.
    sent: numbered(store.sent.filter(({ calendar }) => !calendar).map(letterOf)),
    draft: new Map((await store.findDrafts?.())?.map((draft) => [draft.id, letterOf(draft)])),
    mail: new Map(await Promise.all(mailbox.map(({ id = "" }) => filingOf(store, id)))),
    unsubscribed: numbered(store.unsubscribed),
    contact: new Map((await store.findContacts({})).map(({ contact }) => [contact.email, contact])),
    event: new Map(events.map((event) => [event.id, event])),
  };
}

export function changesBetween(before: Snapshot, after: Snapshot): Change[] {
  return (Object.keys(before) as (keyof Things)[]).flatMap((kind) =>
    [...new Set([...before[kind].keys(), ...after[kind].keys()])]
      .map((id) => ({ kind, id, before: before[kind].get(id), after: after[kind].get(id) }))
      .filter((change) => JSON.stringify(change.before) !== JSON.stringify(change.after)),
  );
}
