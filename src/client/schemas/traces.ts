/** Where values came from, by id. Nothing here holds a value, so it outlives them and the CISO may read it. */

import { z } from "zod";
import { DELIVERY_STATES } from "../../tools/delivery.ts";
import { Id, Outcome, Timestamp, TraceId } from "./common.ts";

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

const facts = { trusted: z.boolean(), raw: z.boolean(), steered: z.boolean(), public: z.boolean() };

const Source = z.object({
  id: z.string(),
  kind: z.enum(["secret", "record", "variable", "steered", "stored"]),
  tool: z.string().optional(),
  record: z.object({ kind: z.string(), id: z.string() }).optional(),
  fields: z.array(z.string()).readonly().optional(),
  step: z.number().optional(),
  line: z.number().optional(),
  senderDomain: z.string().optional(),
  ...facts,
});

export const Sources = z.object({ ...facts, sources: z.array(Source).readonly(), more: z.boolean() });
export const Origin = z.object({ content: Sources, choice: Sources });

export const Findings = z
  .array(z.object({ rule: z.string(), outcome: Outcome, reason: z.string(), approvable: z.boolean() }))
  .readonly();

export const CallOrigins = z.object({ args: z.record(z.string(), Origin), context: Sources });

export const CallLimits = z
  .object({ toolCalls: z.number(), extractions: z.number(), audienceCalls: z.number() })
  .partial();

/** A journal entry without its values. A later step with the same `type` and `step` replaces an earlier one. */
export const TraceStep = z.discriminatedUnion("type", [
  z.object({ type: z.literal("plan"), round: z.number() }),
  z.object({ type: z.literal("input"), variable_id: z.string() }),
  z.object({
    type: z.literal("extraction"),
    step: z.number(),
    line: z.number(),
    variable_id: z.string(),
    answered: z.boolean(),
    failure: z.string().optional().describe("Why not, unless it had not enough information."),
    source_email_id: z.string().optional(),
    trace: Origin,
  }),
  z.object({
    type: z.literal("verdict"),
    log_id: Id.optional().describe("Its row in the audit log."),
    step: z.number().optional(),
    line: z.number().optional(),
    tool: z.string(),
    effect: z.enum(["read", "write"]),
    audience: z.union([z.literal("public"), z.number()]).describe("How many recipients, or `public`."),
    outcome: Outcome,
    rule: z.string().optional(),
    reason: z.string().optional(),
    findings: Findings,
    held: z.boolean().optional(),
    approval_id: z.string().optional(),
    variables: z.array(z.string()).readonly().describe("The first 100."),
    variable_count: z.number().optional().describe("How many there are, if that is more."),
    trace: CallOrigins,
  }),
  z.object({
    type: z.literal("result"),
    step: z.number(),
    tool: z.string(),
    performed: z.boolean(),
    answer: z.enum(["value", "error", "unknown"]),
    delivery: z.enum(DELIVERY_STATES).optional().describe("Where a sent mail was when its call ended."),
  }),
  z.object({ type: z.literal("approval"), approval_id: z.string(), limits: CallLimits.optional() }),
  z.object({ type: z.literal("texts"), tool: z.string(), count: z.number() }),
  z.object({ type: z.literal("unused-answers"), count: z.number() }),
]);
export type TraceStep = z.output<typeof TraceStep>;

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
