import { z } from "zod";
import { DELIVERY_STATES } from "../../tools/delivery.ts";
import { Id, Instant, Mode, Outcome, PageQuery, storableText, Timestamp, TraceId } from "./common.ts";
import { CallLimits, RunStatus, WaitingUntil } from "./traces.ts";

export const ExecuteRequest = z
  .strictObject({
    user_intent: z.string().optional().describe("The user's own words, which are trusted. Never put mail text here."),
    email_id: Id.optional().describe("The mail that `email.current()` returns."),
    tools_available: z.array(z.string().max(200)).max(1000).describe("The tools that the plan may call."),
    session_id: Id.optional().describe(
      "Lets the intent name that session's variables as `$var_…`. Default: that of the conversation's last turn, or else a new one.",
    ),
    conversation_id: Id.optional().describe(
      "Any UUID. A user's requests with the same one are turns of a conversation.",
    ),
    mode: Mode.optional().describe("May only be stricter than the tenant's."),
    propose: z.boolean().optional().describe("Hold every write and every call with an audience for approval."),
    unattended: z
      .boolean()
      .optional()
      .describe("No person is behind the run. Mail that it sends is marked Auto-Submitted."),
    untouched_output_only: z
      .boolean()
      .optional()
      .describe("The caller passes on only the output that is `untouched`, so any other list counts as not printed."),
    program: z.string().optional().describe("A plan to run in place of the planner's. Researchers only."),
  })
  .refine((request) => request.program !== undefined || request.user_intent?.trim(), {
    path: ["user_intent"],
    message: "is required, and must not be blank",
  });
export type ExecuteRequest = z.output<typeof ExecuteRequest>;

export const Audience = z.union([z.literal("public"), z.array(z.string()).readonly()]);

export const Description = z.object({
  summary: z.string().describe("The call in plain words. Show it as text, and not as Markdown or HTML."),
  sentence: z
    .array(z.object({ text: z.string(), quoted: z.boolean().optional() }))
    .readonly()
    .describe("The same in phrases. Set the `quoted` ones apart: an outsider may have written them."),
});
export type Description = z.output<typeof Description>;

export const Call = z.object({
  tool: z.string(),
  args: z.unknown(),
  outcome: Outcome,
  audience: Audience,
  reason: z.string().optional(),
  approvable: z.boolean().optional(),
  trust_list_bypass: z.boolean().optional(),
  held: z.boolean().optional().describe("Not performed: it waits for a decision, or was `skipped`."),
  skipped: z
    .enum(["denied", "dropped"])
    .optional()
    .describe("It never will be. Someone denied it, or it was dropped after a denial."),
  edited: z.boolean().optional().describe("`args` are the user's, and not the plan's."),
  write: z
    .enum(["done", "failed", "unknown"])
    .optional()
    .describe("Set on a write that started. An unknown one ends the run, and is never repeated."),
  delivery: z
    .object({ state: z.enum(DELIVERY_STATES), id: z.string().optional() })
    .optional()
    .describe("Set on a call that sends mail: whether it has left. Only `sent` means that it has, for everyone."),
  notice: z.string().optional(),
  description: Description.optional().describe(
    "Of an action, in /runs/{plan_id} and /approvals. Never for the role genie.",
  ),
});
export type Call = z.output<typeof Call>;

export const TracedCall = Call.pick({
  tool: true,
  outcome: true,
  reason: true,
  approvable: true,
  held: true,
  skipped: true,
  edited: true,
  write: true,
  delivery: true,
}).extend({ audience: z.union([z.literal("public"), z.number()]).describe("How many recipients, or `public`.") });
export type TracedCall = z.output<typeof TracedCall>;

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

export const ListRow = z.object({
  number: z.number().describe("Counted on from 1 through all the lists of a turn."),
  kind: z.string().optional(),
  id: z.string().optional(),
  title: z.string().describe("An outsider may have written it, so keep it apart from `author` and `verified`."),
  author: z.string().optional().describe("Show it as text, and not as a link."),
  verified: z.boolean().describe("Whether the author is authenticated."),
  date: z.string().optional(),
  note: z.string().optional().describe("The plan's remark, which the extractor may have written. Set it apart."),
});
export type ListRow = z.output<typeof ListRow>;

export const OutputPart = z.object({
  text: z.string(),
  trusted: z.boolean(),
  list: z.array(ListRow).readonly().optional().describe("Set if `printList` made the part. `text` says the same."),
  provisional: z
    .boolean()
    .optional()
    .describe("Printed after a call was held, so it may take for done what is not. A denial takes it back."),
});
export type OutputPart = z.output<typeof OutputPart>;

export const WaitingFor = z
  .object({ user: z.boolean(), roles: z.array(z.string()).readonly() })
  .describe(
    "Someone has decided, and the run cannot go on until its user, or a holder of each of these roles, has too.",
  );
export type WaitingFor = z.output<typeof WaitingFor>;

export const RunReply = z.object({
  plan_id: Id,
  session_id: Id,
  conversation_id: Id.optional(),
  trace_id: TraceId,
  status: RunStatus,
  waiting_until: WaitingUntil,
  output: z.array(OutputPart).readonly(),
  untouched: z
    .array(z.boolean())
    .readonly()
    .describe("For each part of `output`, whether no outsider had a say in its content or in its being printed."),
  calls: z.array(Call).readonly(),
  variables: z.array(z.string()).readonly(),
  account_notice: z.string().optional().describe("Show it: your mail account is not in step with its server now."),
  approval_id: Id.optional(),
  waiting_for: WaitingFor.optional(),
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
      round: z.number().optional().describe("Which of the run's plans the line is in, from 0, if not the first."),
      diagnostics: z.array(z.unknown()).readonly().optional(),
    })
    .optional(),
});
export type RunReply = z.output<typeof RunReply>;

export const RunSummary = z.object({
  plan_id: Id,
  session_id: Id,
  conversation_id: Id.optional(),
  trace_id: TraceId,
  status: RunStatus,
  waiting_until: WaitingUntil,
  error_code: z.string().optional().describe("`approval-expired` if it was cancelled because nobody decided in time."),
  user_intent: z.string().optional(),
  created_at: Timestamp,
  expires_at: Timestamp,
  expired: z.boolean().describe("Its values are gone: it has no intent, plan, output or `calls`."),
});
export type RunSummary = z.output<typeof RunSummary>;

export const RunPlan = z.object({
  source: z.string(),
  after: z
    .object({
      code: z.string().describe("`replan`, or the code of an error."),
      round: z.number().describe("Which of the run's plans the line is in, from 0."),
      line: z.number(),
      needs_approval: z.boolean().describe("An outsider had a say in it, so this plan's writes and fetches are asked."),
    })
    .optional()
    .describe("How the plan before it ended."),
});
export type RunPlan = z.output<typeof RunPlan>;

export const Run = RunReply.extend({
  ...RunSummary.shape,
  plan: z.string().optional().describe("The last of `plans`."),
  plans: z.array(RunPlan).readonly(),
  traced_calls: z
    .array(TracedCall)
    .readonly()
    .optional()
    .describe("Once it has expired: its calls, without their values."),
});
export type Run = z.output<typeof Run>;

export const RunQuery = PageQuery.extend({
  status: RunStatus.optional(),
  q: storableText(200)
    .trim()
    .optional()
    .describe("Words that are all in an unexpired run's intent, or the first 8 or more characters of any run's id."),
  since: Instant.optional(),
  until: Instant.optional(),
  conversation_id: Id.optional(),
});
export type RunQuery = z.input<typeof RunQuery>;
