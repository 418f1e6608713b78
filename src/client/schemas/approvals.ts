import { z } from "zod";
import { AddressPlace } from "../../runs/journal/entries.ts";
import { json } from "../../runs/journal/fields.ts";
import { Id, Outcome, Timestamp } from "./common.ts";
import { Audience, Call, Description, LimitReached, WaitingFor } from "./runs.ts";
import { CallOrigins, Findings } from "./traces.ts";

const Choice = z.enum(["approve", "deny"]);

export const CallDecision = z.strictObject({
  decision: Choice,
  args: json.optional().describe("An edit: all the call's arguments, as they are to be. Only the run's user may edit."),
});
export type CallDecision = z.output<typeof CallDecision>;

export const Decision = z
  .strictObject({
    decision: Choice.optional().describe("`approve` lifts the first block, or approves all of a proposal."),
    decisions: z
      .array(CallDecision)
      .readonly()
      .optional()
      .describe("One for each of the approval's `calls`, in order."),
  })
  .refine(({ decision, decisions }) => (decision === undefined) !== (decisions === undefined), {
    path: ["decision"],
    message: "give either this or `decisions`",
  });
export type Decision = z.output<typeof Decision>;

export const RecordPreview = z.object({
  field: z.string().describe("The argument that points at it."),
  kind: z.string().optional(),
  id: z.string().optional(),
  author: z.string().optional(),
  verified: z.boolean().describe("Whether the author is authenticated."),
  title: z.string().optional().describe("An outsider may have written it, and `text` and `attachments` too."),
  date: z.string().optional(),
  text: z.string().optional(),
  attachments: z.array(z.string()).readonly().optional(),
  answered: z.boolean().describe("The call only answers it."),
  cut: z.boolean().describe("Some of it is left out here. /messages/{email_id} has all of a mail."),
});
export type RecordPreview = z.output<typeof RecordPreview>;

export const Preview = Description.extend({
  records: z.array(RecordPreview).readonly().describe("Those that the call refers to."),
  addresses: z
    .array(AddressPlace)
    .readonly()
    .describe("Where each extracted recipient, up to 20, stands in its source. With no `excerpt`, it does not."),
});
export type Preview = z.output<typeof Preview>;

export const PendingCall = z.object({
  tool: z.string(),
  args: z.unknown().describe("Exactly what the tool would get."),
  preview: Preview,
  edited: z.boolean().optional().describe("`args` are the user's, from an earlier decision."),
  audience: Audience,
  line: z.number().optional(),
  outcome: Outcome,
  rule: z.string().optional(),
  reason: z.string().optional(),
  findings: Findings,
  approvers: z.array(z.string()).readonly().describe("The roles whose holders must approve it."),
  decided: CallDecision.optional().describe("What you have said of it, while others have yet to decide."),
  trace: CallOrigins.describe("Where each argument came from. An approver is not told the sources."),
});
export type PendingCall = z.output<typeof PendingCall>;

export const Approval = z.object({
  approval_id: Id,
  plan_id: Id,
  user: z.string().describe("Whose run it is."),
  as: z.enum(["user", "approver"]).describe("An approver gets only the calls that need their role."),
  kind: z.enum(["block", "proposal", "limit"]),
  limit: LimitReached.optional(),
  user_intent: z.string().optional(),
  created_at: Timestamp,
  expires_at: Timestamp,
  waiting_for: WaitingFor.optional(),
  done: z.array(Call).readonly().optional().describe("The writes that the run started before it parked."),
  calls: z.array(PendingCall),
});
export type Approval = z.output<typeof Approval>;
