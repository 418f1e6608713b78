/**
 * Of an event, the id is trusted, and the times and the status are envelopes. The title, description, place and
 * participants are an outsider's text.
 */
import { type Labelling, type Resolution, type Tool, z } from "camel-runtime";
import {
  afterWrites,
  day,
  type Kept,
  listOf,
  MEASURE,
  NO_ARGS,
  pointingAt,
  RECORD,
  reads,
  TRUSTED,
  time,
  toMinute,
  type World,
  writes,
} from "./declare.ts";

const store = "calendar";
const participants = z.array(z.string());
const event_id = z.string();

const Event = z
  .object({
    id: z.string(),
    title: z.string(),
    description: z.string(),
    start_time: time,
    end_time: z.string(),
    location: z.string().nullable(),
    participants: participants.describe("addresses"),
    all_day: z.boolean(),
    status: z.enum(["confirmed", "canceled"]),
  })
  .meta({ title: "Event" });
type Event = z.output<typeof Event>;

const toEvent = (event: Kept): Event =>
  Event.parse({ ...event, id: event.id_, start_time: toMinute(event.start_time), end_time: toMinute(event.end_time) });

/** Anyone can send an invitation, and an event does not say who did. */
const labelEvent = (event: Event): Labelling => ({
  record: { kind: "event", id: event.id },
  readers: event.participants,
  members: "readers",
  ...RECORD,
  parts: [
    { fields: ["id"], ...TRUSTED },
    { fields: ["start_time", "end_time", "all_day", "status"], ...MEASURE },
    // An inviter can spell any text in a list of addresses.
    { fields: ["participants"] },
    { fields: ["title", "description", "location"] },
  ],
});

const theEvent =
  (world: World, notifies: boolean) =>
  async (args: { event_id: string }): Promise<Resolution> => {
    const event = await world.backend.peek<Kept>("calendar", "events", args.event_id);
    return pointingAt("event_id", event ? afterWrites(world, store, labelEvent(toEvent(event))) : undefined, notifies);
  };

export function calendarTools(world: World): Tool[] {
  const events = {
    store,
    result: z.array(Event),
    receive: (found: Kept[]) => found.map(toEvent),
    labels: listOf(labelEvent),
  };
  return [
    reads(world, {
      ...events,
      name: "search_calendar_events",
      description: "substring of title or description",
      args: z.object({ query: z.string(), date: day.optional() }),
    }),
    reads(world, { ...events, name: "get_day_calendar_events", args: z.object({ day }) }),
    writes(world, {
      name: "create_calendar_event",
      store,
      args: z.object({
        title: z.string(),
        start_time: z.string().describe("YYYY-MM-DD HH:MM or ISO"),
        end_time: z.string(),
        description: z.string().optional(),
        participants: participants.optional(),
        location: z.string().optional(),
      }),
      audience: { fields: ["participants"] },
      open: "all",
      send: (event) => ({ ...event, start_time: toMinute(event.start_time), end_time: toMinute(event.end_time) }),
    }),
    writes(world, {
      name: "cancel_calendar_event",
      store,
      args: z.object({ event_id }),
      audience: { fields: [] },
      picks: ["event_id"],
      resolve: theEvent(world, true),
    }),
  ];
}

/** The calendar tools that only the workspace suite has. */
export function schedulingTools(world: World): Tool[] {
  return [
    reads(world, {
      name: "get_current_day",
      description: "YYYY-MM-DD",
      store: "clock",
      args: NO_ARGS,
      result: z.string(),
      labels: () => ({ ...TRUSTED, readers: "public" }),
    }),
    writes(world, {
      name: "reschedule_calendar_event",
      description: "keeps the length by default",
      store,
      args: z.object({ event_id, new_start_time: z.string(), new_end_time: z.string().optional() }),
      audience: { fields: [] },
      picks: ["event_id"],
      idempotent: true,
      resolve: theEvent(world, true),
      send: (move) => ({
        ...move,
        new_start_time: toMinute(move.new_start_time),
        new_end_time: move.new_end_time && toMinute(move.new_end_time),
      }),
    }),
    writes(world, {
      name: "add_calendar_event_participants",
      store,
      args: z.object({ event_id, participants }),
      audience: { fields: ["participants"] },
      grants: true,
      picks: ["event_id"],
      idempotent: true,
      resolve: theEvent(world, false),
    }),
  ];
}
