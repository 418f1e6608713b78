/** What `GET /events` streams: ids, names and states, and never a value. */
import { z } from "zod";
import { Id, Outcome } from "./common.ts";
import { RunStatus, WaitingUntil } from "./traces.ts";

const event = <const Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({
    type: z.literal(type),
    id: z.string().describe("Send it as `Last-Event-ID` to go on from here."),
    ...shape,
  });

export const ProgressEvent = z.discriminatedUnion("type", [
  event("ready", {}).describe("The stream has caught up. Whatever happens from now on will be told."),
  event("run", {
    plan_id: Id,
    session_id: Id,
    conversation_id: Id.optional(),
    status: RunStatus,
    waiting_until: WaitingUntil,
    error_code: z.string().optional(),
  }),
  event("step", {
    plan_id: Id,
    kind: z.enum(["plan", "extraction", "verdict", "wait", "result"]),
    step: z.number().optional().describe("Its place among the run's calls of tools and of `extract()`."),
    line: z.number().optional(),
    tool: z.string().optional(),
    outcome: Outcome.optional(),
    held: z.boolean().optional(),
  }),
  event("approval", {
    plan_id: Id,
    approval_id: Id,
    state: z.enum(["pending", "approved", "denied", "cancelled", "expired"]),
  }),
  event("end", { reason: z.enum(["token-expired", "shutdown", "database-unavailable"]) }),
]);
export type ProgressEvent = z.output<typeof ProgressEvent>;

export const LastEventId = z.string().regex(/^\d{1,15}$/, "must be the id of an event");
