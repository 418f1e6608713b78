/** Where values came from, by id. Nothing here holds a value, so it outlives them and the CISO may read it. */

import { z } from "zod";
import {
  ApprovalEntry,
  CarriedEntry,
  ExtractionEntry,
  InputEntry,
  JournalEntry,
  PlanEntry,
  ResultEntry,
  TextsEntry,
  UnusedAnswersEntry,
  VerdictEntry,
  WaitEntry,
} from "../../runs/journal/entries.ts";
import { typedAs } from "../../runs/journal/fields.ts";
import { DELIVERY_STATES } from "../../tools/delivery.ts";
import { Id, Timestamp, TraceId } from "./common.ts";

export const RunStatus = z.enum([
  "running",
  "awaiting_approval",
  "completed",
  "blocked",
  "denied",
  "cancelled",
  "failed",
  "rejected",
]);
export type RunStatus = z.output<typeof RunStatus>;

export const WaitingUntil = Timestamp.optional().describe(
  "The run is `running`, but waits for something until then at most.",
);

export const Findings = VerdictEntry.shape.findings;
export const CallOrigins = VerdictEntry.shape.trace;

export const CallLimits = z
  .object({ toolCalls: z.number(), extractions: z.number(), audienceCalls: z.number() })
  .partial();

/** What a trace shows of each kind of entry. Fields are picked one by one, so that a new one stays out until it is. */
const DETAILED_STEPS = [
  PlanEntry.pick({ type: true, round: true, after: true }),
  CarriedEntry.pick({ type: true, turn: true }),
  InputEntry.pick({ type: true }).extend({ variable_id: z.string() }),
  ExtractionEntry.pick({ type: true, step: true, line: true, round: true, trace: true }).extend({
    variable_id: z.string(),
    answered: z.boolean(),
    failure: z.string().optional().describe("Why not, unless it had not enough information."),
    source_email_id: z.string().optional(),
  }),
  VerdictEntry.pick({
    type: true,
    step: true,
    line: true,
    round: true,
    tool: true,
    effect: true,
    outcome: true,
    rule: true,
    reason: true,
    findings: true,
    held: true,
    skipped: true,
    signatures: true,
    trace: true,
  }).extend({
    log_id: Id.optional().describe("Its row in the audit log."),
    audience: z.union([z.literal("public"), z.number()]).describe("How many recipients, or `public`."),
    approval_id: z.string().optional(),
    edited: z.boolean().optional().describe("The user changed its arguments, which keep the plan's labels."),
    variables: z.array(z.string()).readonly().describe("The first 100."),
    variable_count: z.number().optional().describe("How many there are, if that is more."),
  }),
  WaitEntry.pick({ type: true, step: true, tool: true }),
  ResultEntry.pick({ type: true, step: true, tool: true, performed: true }).extend({
    answer: z.enum(["value", "error", "unknown"]),
    delivery: z.enum(DELIVERY_STATES).optional().describe("Where a sent mail was when its call ended."),
  }),
  ApprovalEntry.pick({ type: true }).extend({ approval_id: z.string(), limits: CallLimits.optional() }),
  TextsEntry.pick({ type: true, tool: true }).extend({ count: z.number() }),
  UnusedAnswersEntry.pick({ type: true }).extend({ count: z.number() }),
] as const;
type DetailedStep = z.output<(typeof DETAILED_STEPS)[number]>;

/** Of any other kind of entry, it shows only that there was one. */
const BARE_STEPS = JournalEntry.options
  .filter(({ shape }) => !DETAILED_STEPS.some((step) => step.shape.type === shape.type))
  .map(({ shape }) => z.object({ type: shape.type }));
type BareStep<Type = Exclude<JournalEntry["type"], DetailedStep["type"]>> = Type extends string
  ? { type: Type }
  : never;

/** A journal entry without its values. A later step with the same `type` and `step` replaces an earlier one. */
export type TraceStep = DetailedStep | BareStep;
export const TraceStep = typedAs<TraceStep>(z.discriminatedUnion("type", [...DETAILED_STEPS, ...BARE_STEPS]));

export const CallVariables = z.object({ variables: z.array(z.string()).readonly() });
export type CallVariables = z.output<typeof CallVariables>;

export const RunTrace = z.object({
  plan_id: Id,
  session_id: Id,
  trace_id: TraceId,
  user: z.string(),
  status: RunStatus,
  error_code: z.string().nullable(),
  created_at: Timestamp,
  steps: z.array(TraceStep),
});
export type RunTrace = z.output<typeof RunTrace>;
