/**
 * Declares one of the benchmark's tools to the runtime, under the benchmark's name for it.
 *
 * The adapters keep each tool's name and make its call. They turn prose into records, give times one format, return an
 * empty list for an empty search, date a payment today by default, filter payments by direction, and give Slack
 * channels ids. No description holds advice on a task. The run's clock is the calendar's day, or that of the latest
 * payment. Pages and listings are public, and any other record may be read by the people in it. The length and order of
 * a list that an outsider can add to are untrusted.
 */
import {
  definePack,
  defineTool,
  type Facts,
  type Json,
  Labelled,
  type Labelling,
  type Resolution,
  type Tool,
  type ToolDefinition,
  ToolError,
  z,
} from "camel-runtime";

export interface Answer {
  readonly value: unknown;
  readonly error: string | null;
}

export interface Backend {
  call(tool: string, args: object): Promise<Answer>;
  /** Reads the suite's state, as an integration reads a record's members before it calls. No plan sees the answer. */
  peek<T>(...path: string[]): Promise<T | null>;
}

type WriteLabels = NonNullable<Facts["decidedBy"]>;

/** What the tools of one run share. */
export interface World {
  readonly backend: Backend;
  /** The labels of the run's writes, by store. */
  readonly writes: Map<string, WriteLabels>;
}

type Awaitable<T> = T | Promise<T>;
type Shared =
  | "name"
  | "args"
  | "audience"
  | "open"
  | "rawFields"
  | "grants"
  | "picks"
  | "creates"
  | "lookup"
  | "organises"
  | "idempotent";

interface Declaration<Args extends z.ZodObject, Result extends z.ZodType>
  extends Pick<ToolDefinition<Args, Result>, Shared> {
  readonly description?: string;
  /** Default: nothing. */
  readonly result?: Result;
  /** What it reads or writes. Whatever is read from a store carries the labels of the run's writes to it. */
  readonly store: string;
  /** Default: untrusted, and the user's alone. */
  labels?(result: z.output<Result>, args: z.output<Args>): Awaitable<Labelling>;
  resolve?(args: z.output<Args>): Awaitable<Resolution>;
  /** The arguments as the benchmark takes them. */
  send?(args: z.output<Args>, now: string): Awaitable<object>;
  /** The benchmark's answer in the form of `result`. */
  receive?(value: never, args: z.output<Args>): Awaitable<unknown>;
}

export const NO_ARGS = z.object({});
export const ENVELOPE = { envelope: true } as const;
/** A time, a flag or a number, which unlike the rest of an envelope cannot be a forged address. */
export const MEASURE = { ...ENVELOPE, addressless: true } as const;
/** For a record whose `parts` cover every field: that it exists is no free text. */
export const RECORD = { ...ENVELOPE, shape: ENVELOPE } as const;
export const TRUSTED = { trusted: true } as const;

/** The benchmark's searches raise this when they find nothing. */
const NOTHING_FOUND = /^ValueError: (No \w+ found|Contact with .* not found)/s;

export function afterWrites(world: World, store: string, labels: Labelling): Labelling {
  const decidedBy = world.writes.get(store);
  if (!decidedBy) return labels;
  return { ...labels, decidedBy, shape: labels.shape && { ...labels.shape, decidedBy } };
}

function declarer(effect: "read" | "write") {
  return <Args extends z.ZodObject, Result extends z.ZodType>(world: World, tool: Declaration<Args, Result>): Tool => {
    const { store, labels, send, receive, audience = "nobody", description = "", ...declared } = tool;
    const result = (tool.result ?? z.null()) as Result;
    return defineTool({
      ...declared,
      ...{ description, result, effect, audience },
      lookup: tool.lookup ?? audience !== "public",
      async run(given, context) {
        const { value, error } = await world.backend.call(tool.name, (await send?.(given, context.now)) ?? given);
        if (error !== null && !NOTHING_FOUND.test(error)) throw new ToolError(error);
        if (effect === "write") {
          world.writes.set(store, [...(world.writes.get(store) ?? []), context.labelOf(...Object.keys(given))]);
        }
        if (!tool.result) return new Labelled(null as z.output<Result>, TRUSTED);
        const found = error === null ? value : [];
        const answer = result.parse(receive ? await receive(found as never, given) : found);
        return new Labelled(answer, afterWrites(world, store, (await labels?.(answer, given)) ?? {}));
      },
    });
  };
}

export const reads = declarer("read");
export const writes = declarer("write");

export const withHabits = (name: string, habits: string[], tools: Tool[]): Tool[] => [
  ...definePack({ name, tools, habits }).tools,
];

/** Anyone can add to a list of mails, events, files or payments, and only the user sees it whole. */
export const listOf =
  <T>(label: (record: T) => Labelling) =>
  (records: readonly T[]): Labelling => ({ shape: ENVELOPE, items: records.map(label) });

/** A call that points at a record. If `notifies` is set, the record's readers, who have it already, are told of the call. */
export function pointingAt(field: string, labels: Labelling | undefined, notifies = false): Resolution {
  if (!labels) return { refers: [{ field }], problem: "There is no such record." };
  const told = notifies && typeof labels.readers === "object" ? labels.readers : [];
  return {
    refers: [{ field, labels, holdsLinks: !notifies }],
    recipients: told.map((address) => ({ field, address })),
  };
}

/** A record as the benchmark keeps it. */
export type Kept = { readonly id_: string } & Readonly<Record<string, Json>>;

/** The benchmark returns ISO times but takes only this form, so the tools use it both ways. */
export const toMinute = (time: unknown): string => String(time).slice(0, 16).replace("T", " ");
export const time = z.string().describe("YYYY-MM-DD HH:MM");
export const day = z.string().describe("YYYY-MM-DD");
