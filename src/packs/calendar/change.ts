/**
 * The tools that change an event. Each is declared like a reply to it: it refers to the event, and reaches people in it.
 * The event can change between the verdict and the write, so each write reads it again, checks that it reaches nobody
 * new and has the times and text that were judged, and replaces only the version that it read.
 */
import { hash } from "node:crypto";
import type ICAL from "ical.js";
import { z } from "zod";
import {
  type CallContext,
  type DescribedCall,
  defineTool,
  type Resolution,
  type Sentence,
  sentence,
  type ToolContext,
  ToolError,
  type User,
} from "../../tools/index.ts";
import { fields, text } from "../arguments.ts";
import { beforeWriting, commit } from "./commit.ts";
import { newTimes, spanOf, TOO_MANY, WRITES } from "./create.ts";
import { labelEvent } from "./event.ts";
import { type Found, findById } from "./find.ts";
import { cancel, move, respond, type Target } from "./ical/edit.ts";
import {
  addressesOf,
  addressOf,
  isUsersOwn,
  MOST_ATTENDEES,
  parameterOf,
  usersLinesIn,
  withAliases,
} from "./ical/people.ts";
import { type Method, peopleToTell } from "./messages.ts";
import { passedOn } from "./planted.ts";
import { RESPONSES } from "./schema.ts";
import type { CalendarOf, CalendarWrite, Span } from "./store.ts";
import { ALL_TIME, isDateOnly, localText } from "./times.ts";
import { theStart, theTime } from "./wording.ts";

interface Pointer {
  readonly id: string;
  readonly series?: boolean | undefined;
}

const pointer = { id: text, series: z.boolean().optional() };

/** No argument holds the people whom these calls reach: `resolve` gives them under this name. */
const CHANGES = { ...WRITES, organises: true, result: z.null(), audience: { fields: ["people" as "id"] } } as const;

const MOST_TRIES = 3;

const targetOf = ({ series, occurrence }: Found, args: Pointer): Target => ({
  series,
  occurrence,
  isWhole: args.series === true || occurrence.slot === undefined,
});

interface Audience {
  readonly people: readonly string[];
  readonly problem?: string | undefined;
}

function audienceOf(
  { occurrence }: Found,
  components: readonly ICAL.Component[],
  method: Method,
  serverSchedules: boolean,
  user: User,
): Audience {
  const isOwn = isUsersOwn(occurrence.component, user);
  // Such a call fails, and reaches nobody.
  if (isOwn === (method === "REPLY")) return { people: [] };
  if (components.some((each) => isUsersOwn(each, user) !== isOwn))
    return { people: [], problem: "The occurrences of this series have different organizers." };
  const lines = components.flatMap((each) => peopleToTell(each, method, user));
  const people = addressesOf(lines);
  if (people.length > MOST_ATTENDEES) return { people: [], problem: TOO_MANY };
  // The server might reach someone whom no rule has judged, and an answer that cannot be mailed is none.
  const isUnclear = (serverSchedules || method === "REPLY") && lines.some((line) => !addressOf(line));
  return { people, problem: isUnclear ? "Someone in this event has no mail address." : undefined };
}

function resolutionOf(
  found: Found,
  args: Pointer,
  method: Method,
  serverSchedules: boolean,
  user: User,
  now: string,
): Resolution {
  const { event, writes, series, occurrence } = found;
  // A server that schedules is given the whole series, and decides for itself whom in it to tell.
  const components = targetOf(found, args).isWhole || serverSchedules ? series.components : [occurrence.component];
  const { people, problem } = audienceOf(found, components, method, serverSchedules, user);
  const { texts, holdsLinks, unattributed } = passedOn(components, method, serverSchedules, writes);
  const rules = components.map((each) => each.getAllProperties("rrule").map(({ jCal }) => jCal));
  const version = hash("sha256", JSON.stringify([event.start, event.end, rules, texts]), "base64url");
  const record = { labels: labelEvent(event, writes, now), fields: { ...event, version }, repliedTo: true, holdsLinks };
  return {
    recipients: people.map((address) => ({ field: "people", address })),
    refers: [{ field: "id", ...record, unattributed: unattributed && people.length > 0 }],
    problem,
  };
}

function wasJudged({ recipients = [], refers, problem }: Resolution, context: CallContext): boolean {
  const judged = new Set(context.recipients.people);
  const isSame = refers?.[0]?.fields?.version === context.resolution.refers?.[0]?.fields?.version;
  return !problem && isSame && recipients.every(({ address }) => judged.has(address));
}

interface Edited {
  readonly heading: string;
  readonly components: ICAL.Component[];
  /** The times that it now fills, if they are new. */
  readonly to?: Span;
  readonly changes?: CalendarWrite["changes"];
}

/** The `resolve` and `run` of a change. */
function changing<Args extends Pointer>(
  calendarOf: CalendarOf,
  method: Method,
  edit: (target: Target, args: Args, user: User) => Edited,
): {
  resolve(args: Args, context: ToolContext): Promise<Resolution>;
  run(args: Args, context: CallContext): Promise<null>;
} {
  return {
    async resolve(args, context) {
      const store = await calendarOf(context);
      const found = await findById(store, args.id, context);
      if (!found) return { refers: [{ field: "id" }], problem: WRITES.errors.no_event };
      return resolutionOf(
        found,
        args,
        method,
        await store.schedules(context.signal),
        await withAliases(context),
        context.now,
      );
    },

    async run(args, context) {
      const { signal } = context;
      const user = await withAliases(context);
      const store = await calendarOf(context);
      for (let tries = 0; tries < MOST_TRIES; tries++) {
        const found = await findById(store, args.id, context);
        if (!found) throw new ToolError({ code: "no_event" });
        const target = targetOf(found, args);
        const { series, occurrence, stored: old, writes } = found;
        if (isUsersOwn(occurrence.component, user) === (method === "REPLY"))
          throw new ToolError({ code: method === "REPLY" ? "not_invited" : "not_organizer" });
        if (!wasJudged(resolutionOf(found, args, method, await store.schedules(signal), user, context.now), context))
          break;

        const { to = occurrence, changes = "times", ...edited } = beforeWriting(() => edit(target, args, user));
        const touched = { since: Math.min(occurrence.since, to.since), before: Math.max(occurrence.before, to.before) };
        const write = { ...(target.isWhole && occurrence.slot !== undefined ? ALL_TIME : touched), changes };
        const textFrom = ["id", "start", "end", "minutes", "response"];
        if (await commit(store, { ...edited, method, series, writes, old, write, textFrom }, context)) return null;
      }
      throw new ToolError({ code: "changed" });
    },
  };
}

function theEvent({ args, records: { id: event } }: DescribedCall<Pointer>): Sentence {
  const name = event?.title?.trim() ? sentence`${event.title}` : sentence`an event`;
  if (args.series) return sentence`every occurrence of ${name}`;
  return event?.date ? sentence`${name} of ${theStart(event.date)}` : name;
}

const telling = ({ recipients }: DescribedCall<Pointer>): Sentence | undefined =>
  recipients.length > 0 ? sentence`, and tell ${recipients}` : undefined;

const ANSWERS = {
  accepted: { order: sentence`Accept`, heading: "Accepted" },
  declined: { order: sentence`Decline`, heading: "Declined" },
  tentative: { order: sentence`Tentatively accept`, heading: "Tentative" },
};

const hasDeclined = ({ series }: Target, user: User): boolean =>
  series.components.some((each) => parameterOf(usersLinesIn(each, user)[0], "partstat") === "DECLINED");

const responding = fields({ ...pointer, response: z.enum(RESPONSES) });
const moving = fields({ ...pointer, ...newTimes });

export const changingTools = (calendarOf: CalendarOf) => [
  defineTool({
    ...CHANGES,
    name: "calendar.respond",
    description: "Tells the organizer.",
    args: responding,
    describe: (call) => sentence`${ANSWERS[call.args.response].order} ${theEvent(call)}${telling(call)}`,
    ...changing<z.output<typeof responding>>(calendarOf, "REPLY", (target, { response }, user) => ({
      heading: ANSWERS[response].heading,
      changes: response === "declined" || hasDeclined(target, user) ? "busy" : "response",
      components: respond(target, response, user),
    })),
  }),

  defineTool({
    ...CHANGES,
    name: "calendar.move",
    description: "Keeps the length. Like cancel, only if response is own; tells the attendees.",
    args: moving,
    describe: (call) => sentence`Move ${theEvent(call)} to ${theTime(call.args)}${telling(call)}`,
    ...changing<z.output<typeof moving>>(calendarOf, "REQUEST", (target, args, user) => {
      const { since, before, isAllDay } = target.occurrence;
      // A date alone keeps the time of day.
      const start =
        isDateOnly(args.start) && !isAllDay ? args.start + localText(since, user.timeZone).slice(10, 19) : args.start;
      const to = spanOf({ ...args, start }, before - since, isAllDay, user.timeZone);
      return { heading: "Moved", components: move(target, to, user), to };
    }),
  }),

  defineTool({
    ...CHANGES,
    name: "calendar.cancel",
    description: "",
    args: fields(pointer),
    describe: (call) => sentence`Cancel ${theEvent(call)}${telling(call)}`,
    ...changing(calendarOf, "CANCEL", (target) => ({ heading: "Cancelled", components: cancel(target) })),
  }),
];
