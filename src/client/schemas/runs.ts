import { z } from "zod";
import { DELIVERY_STATES } from "../../tools/delivery.ts";
import { Id, Mode, Outcome, PageQuery, Timestamp, TraceId } from "./common.ts";
import { CallLimits, CallOrigins, Findings, RunStatus } from "./traces.ts";

export const ExecuteRequest = z
  .strictObject({
    user_intent: z.string().optional().describe("The user's own words, which are trusted. Never put mail text here."),
    email_id: Id.optional(),
    tools_available: z.array(z.string().max(200)).max(1000),
    session_id: Id.optional(),
    mode: Mode.optional().describe("May only be stricter than the tenant's."),
    propose: z.boolean().optional().describe("Hold every write and every call with an audience for approval."),
    program: z.string().optional().describe("A plan to run in place of the planner's. Researchers only."),
  })
  .refine((request) => request.program !== undefined || request.user_intent?.trim(), {
    path: ["user_intent"],
    message: "is required, and must not be blank",
  });
export type ExecuteRequest = z.output<typeof ExecuteRequest>;

const Audience = z.union([z.literal("public"), z.array(z.string()).readonly()]);

export const Call = z.object({
  tool: z.string(),
  args: z.unknown(),
  outcome: Outcome,
  audience: Audience,
  reason: z.string().optional(),
  approvable: z.boolean().optional(),
  trust_list_bypass: z.boolean().optional(),
  held: z.boolean().optional().describe("Proposed, and not performed."),
  write: z.enum(["done", "failed", "unknown"]).optional().describe("Set on a write that started."),
  delivery: z
    .object({ state: z.enum(DELIVERY_STATES), id: z.string().optional() })
    .optional()
    .describe("Set on a call that sends mail: whether it has left. Only `sent` means that it has, for everyone."),
  notice: z.string().optional(),
});
export type Call = z.output<typeof Call>;

export const LimitReached = z
  .object({
    code: z.enum(["limit-tool-calls", "limit-extractions", "limit-audience-calls"]),
    message: z.string().describe("The question for the user, with what is done."),
    reached: z.number(),
    raisesTo: CallLimits.describe("The limits that an approval would give the run."),
    done: z.object({
      extractions: z.number(),
      writes: z
        .array(z.object({ tool: z.string(), count: z.number(), delivery: z.enum(DELIVERY_STATES).optional() }))
        .readonly(),
    }),
  })
  .describe("The run has parked at a default limit, to ask whether it may go on.");
export type LimitReached = z.output<typeof LimitReached>;

export const RunReply = z.object({
  plan_id: Id,
  session_id: Id,
  trace_id: TraceId,
  status: RunStatus,
  output: z.array(z.object({ text: z.string(), trusted: z.boolean() })).readonly(),
  untouched: z
    .array(z.boolean())
    .readonly()
    .describe("For each part of `output`, whether no outsider had a say in its content or in its being printed."),
  calls: z.array(Call).readonly(),
  variables: z.array(z.string()).readonly(),
  approval_id: Id.optional(),
  limit: LimitReached.optional(),
  outcome: Outcome.optional(),
  tool_name: z.string().optional(),
  blocked_reason: z.string().optional(),
  variables_referenced: z.array(z.string()).readonly().optional(),
  source_email_id: Id.nullable().optional(),
  error: z
    .object({
      code: z.string(),
      message: z.string(),
      line: z.number().optional(),
      diagnostics: z.array(z.unknown()).readonly().optional(),
    })
    .optional(),
});
export type RunReply = z.output<typeof RunReply>;

export const RunSummary = z.object({
  plan_id: Id,
  session_id: Id,
  trace_id: TraceId,
  status: RunStatus,
  user_intent: z.string().optional(),
  created_at: Timestamp,
  expires_at: Timestamp,
  expired: z.boolean().describe("Its values are gone: there is no intent, plan, output or call to show."),
});
export type RunSummary = z.output<typeof RunSummary>;

export const Run = RunReply.extend({ ...RunSummary.shape, plan: z.string().optional() });
export type Run = z.output<typeof Run>;

export const RunQuery = PageQuery.extend({ status: RunStatus.optional() });
export type RunQuery = z.input<typeof RunQuery>;

export const Approval = z.object({
  approval_id: Id,
  plan_id: Id,
  kind: z.enum(["block", "proposal", "limit"]),
  limit: LimitReached.optional(),
  user_intent: z.string().optional(),
  created_at: Timestamp,
  expires_at: Timestamp,
  calls: z.array(
    z.object({
      tool: z.string(),
      args: z.unknown().describe("Exactly what the tool would get."),
      audience: Audience,
      line: z.number().optional(),
      outcome: Outcome,
      rule: z.string().optional(),
      reason: z.string().optional(),
      findings: Findings,
      trace: CallOrigins.describe("Where each argument came from."),
    }),
  ),
});
export type Approval = z.output<typeof Approval>;

export const Decision = z.strictObject({ decision: z.enum(["approve", "deny"]) });
export type Decision = z.output<typeof Decision>;
