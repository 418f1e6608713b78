/** Makes one write: its labels first, then the event, and then the mail that the server leaves to us. */
import { type CallContext, type DeliveryState, factsOfStored, ToolError } from "../../tools/index.ts";
import { inUtc, setTime, textOfCalendar } from "./ical/compose.ts";
import { withAliases } from "./ical/people.ts";
import { type Announcement, type Message, messagesFor } from "./messages.ts";
import type { CalendarStore, CalendarWrite, EventChange } from "./store.ts";

export interface Commit extends Announcement {
  /** The event as it was read. A new one has only its id. */
  readonly old: EventChange;
  readonly write: Omit<CalendarWrite, "id" | "decision">;
  /** The arguments that the event's text comes from. */
  readonly textFrom: readonly string[];
}

const DEFUSED = "Links in the event were disabled in the mail to its attendees, since anyone could have written them.";

/** Work on an outsider's event can throw anything, and so far nothing has been done. */
export function beforeWriting<T>(work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw cause instanceof ToolError ? cause : new ToolError({ code: "too_complex" }, { cause });
  }
}

/** Throws a `ToolError` only if no mail has left. */
async function send(messages: readonly Message[], textFrom: readonly string[], context: CallContext): Promise<void> {
  const text = context.labelOf(...textFrom);
  const written = {
    subject: text,
    body: text,
    decision: context.labelOf(),
    recipients: context.labelOf("id", "attendees"),
  };
  let reported: DeliveryState | undefined;
  for (const [at, { isDefused, ...message }] of messages.entries()) {
    try {
      const { id, delivery, notice } = await context.store.send({
        ...message,
        cc: [],
        bcc: [],
        date: context.now,
        written,
        ...(context.unattended && { unattended: true }),
      });
      if (delivery && (reported ?? "sent") === "sent") {
        reported = delivery;
        context.reportDelivery({ state: delivery, id });
      }
      if (notice || isDefused) context.notice([notice, isDefused && DEFUSED].filter(Boolean).join(" "));
    } catch (error) {
      if (at === 0 || !(error instanceof ToolError)) throw error;
      reported = "partly_sent";
      context.reportDelivery({ state: reported });
    }
  }
}

/** False if someone else has changed the event since it was read. Then nothing was done. */
export async function commit(store: CalendarStore, change: Commit, context: CallContext): Promise<boolean> {
  const { old, series, components } = change;
  const { signal, now } = context;
  const user = await withAliases(context);
  for (const component of components) setTime(component, "dtstamp", inUtc(Date.parse(now)));
  const serverSchedules = await store.schedules(signal);
  const messages = beforeWriting(() => messagesFor(change, serverSchedules, user));
  const data = series.components.length === 0 ? undefined : beforeWriting(() => textOfCalendar(series.calendar));

  const { outsiderText } = factsOfStored(context.labelOf("start", "end", "minutes").content);
  const labels = { decision: context.labelOf(), ...(outsiderText && { timedByOutsiderAt: now }) };
  await store.labels.add({ ...change.write, id: old.id, ...labels });
  const saved = await store.putEvent({ ...old, data }, signal);
  if (saved === "stale") return false;
  if (serverSchedules && Object.keys(context.recipients).length > 0) context.reportDelivery({ state: "sent" });
  try {
    await send(messages, change.textFrom, context);
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    // Nobody has heard of the change, so it is taken back, and the user can ask again.
    const canUndo = !serverSchedules && (data === undefined || saved.etag !== undefined);
    const etag = data === undefined ? undefined : saved.etag;
    if (canUndo && (await store.putEvent({ ...old, etag }, signal).catch(refusalAsStale)) !== "stale") throw error;
    context.reportDelivery({ state: serverSchedules ? "partly_sent" : "refused" });
    context.notice("The calendar was changed, but the mail that says so was refused.");
  }
  return true;
}

function refusalAsStale(error: unknown): "stale" {
  if (error instanceof ToolError) return "stale";
  throw error;
}
