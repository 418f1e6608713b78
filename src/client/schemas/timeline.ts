/** A stored run, replayed to one step. Unlike a trace it holds values, so only its owner may read it. */
import { z } from "zod";
import { PlanEntry } from "../../runs/journal/entries.ts";
import { Outcome } from "./common.ts";
import { RunStatus } from "./traces.ts";

export const TimelineQuery = z.strictObject({
  step: z.coerce
    .number<number>()
    .int()
    .min(0)
    .optional()
    .describe("From 0. Default: the last, which is the run's end."),
});
export type TimelineQuery = z.input<typeof TimelineQuery>;

export const SourcesView = z.object({
  trusted: z.boolean(),
  raw: z.boolean(),
  steered: z.boolean(),
  readers: z.union([z.literal("public"), z.array(z.string()).readonly()]).describe("Besides the user."),
  moreReaders: z.number(),
  origins: z.array(z.string()).readonly().describe("The latest few. None means the plan alone."),
});
export type SourcesView = z.output<typeof SourcesView>;

const shallowValue = z.object({
  name: z.string(),
  text: z.string().describe("One line, cut short if it is long."),
  label: z.object({ content: SourcesView, choice: SourcesView }),
  partial: z.boolean().describe("Only some of it is kept, so the whole may be less trusted or more private."),
  from: z.string().optional().describe("For a variable that an earlier plan or turn left: which."),
});

export interface ValueView extends z.output<typeof shallowValue> {
  readonly parts?: readonly ValueView[];
}

const ValueView = shallowValue.extend({
  parts: z.array(z.unknown()).readonly().optional().describe("Its first parts, each of this same shape."),
}) as z.ZodType<ValueView>;

const CallMark = z.object({
  at: z.number().describe("Its step in the timeline."),
  tool: z.string(),
  outcome: Outcome,
  rule: z.string().optional(),
  reason: z.string().optional(),
  held: z.boolean().optional(),
  causes: z.array(z.string()).readonly().optional().describe("What in earlier plans and turns led to a block."),
});

export const RunTimeline = z.object({
  steps: z.number(),
  status: RunStatus.describe("How the replay ended."),
  plans: z
    .array(
      PlanEntry.pick({ source: true, after: true }).extend({
        at: z.number().describe("Its first step."),
        told: z.string().optional().describe("What the planner had been told of the plan before it."),
      }),
    )
    .readonly()
    .describe("By round."),
  turn: z.number().optional().describe("Which turn of its conversation the run is, from 0."),
  turns: z
    .array(
      z.object({
        number: z.number(),
        intent: z.string(),
        plans: z.array(z.string()).readonly(),
        ending: z.enum(["completed", "stopped"]).optional(),
      }),
    )
    .readonly()
    .describe("The earlier turns, as the planner could see them."),
  verdicts: z
    .array(
      z.object({
        round: z.number(),
        line: z.number(),
        counts: z.partialRecord(Outcome, z.number()),
        calls: z.array(CallMark).readonly().describe("The last few."),
      }),
    )
    .readonly(),
  step: z.object({
    index: z.number(),
    kind: z.enum(["statement", "call", "end"]),
    running: z.number().describe("The round of the plan that is running."),
    round: z
      .number()
      .describe("That of the plan that `line` is in: an earlier one, inside a function that it declared."),
    line: z.number(),
    context: SourcesView,
    variables: z.array(ValueView).readonly(),
    call: CallMark.optional(),
  }),
});
export type RunTimeline = z.output<typeof RunTimeline>;
