import type { FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { API_PREFIX } from "../../../client/paths.ts";
import * as Api from "../../../client/schemas/index.ts";
import { withAccountNotice } from "../../accounts/views.ts";
import type { Context } from "../../context.ts";
import { decideApproval } from "../../runs/approvals/decide.ts";
import { listApprovals } from "../../runs/approvals/list.ts";
import { cancelRun } from "../../runs/requests/cancel.ts";
import { submitRun } from "../../runs/requests/submit.ts";
import { listConversations } from "../../runs/views/conversations.ts";
import { withCurrentDeliveries } from "../../runs/views/deliveries.ts";
import { listRuns, showJournal, showRun, showTrace, showVariables } from "../../runs/views/queries.ts";
import { httpStatusOf } from "../../runs/views/reply.ts";
import { Timelines } from "../../runs/views/timeline.ts";
import { MAILBOX_ROLES } from "../access.ts";
import type { Routes } from "./api.ts";

const params = z.object({ plan_id: Api.Id });
const prefer = z.string().optional().describe("`respond-async` gives a 202 at once.");
const idempotencyKey = z
  .string()
  .min(1)
  .max(255)
  .optional()
  .describe("A repeat by the same user gets the first answer, or waits for it. With another body it is a 409.");
const runResponses = {
  200: Api.RunReply.describe("The run completed, awaits a decision, or was denied."),
  202: Api.RunReply.describe("The run goes on. Follow `Location`."),
  403: z.union([Api.RunReply, Api.Refusal]).describe("The policy blocked a call, or the role is wrong."),
  422: Api.RunReply.describe("The plan was rejected, failed or was cancelled."),
  502: Api.RunReply.describe("A model failed."),
};

const prefersAsync = ({ headers }: FastifyRequest): boolean =>
  /(^|,)\s*respond-async\s*($|[,;])/i.test(`${headers.prefer}`);

function answer(reply: FastifyReply, run: Api.RunReply): Api.RunReply {
  if (run.status === "running") reply.header("location", `${API_PREFIX}/runs/${run.plan_id}`);
  reply.code(httpStatusOf(run));
  return run;
}

export function runRoutes(api: Routes, context: Context): void {
  const config = { roles: MAILBOX_ROLES };

  api.post(
    "/execute",
    {
      config,
      schema: {
        summary: "Plan an intent, and run the plan under the policy",
        headers: z.looseObject({ "idempotency-key": idempotencyKey, prefer }),
        body: Api.ExecuteRequest,
        response: runResponses,
      },
    },
    async (request, reply) => {
      const run = await submitRun(context, request.caller, request.body, {
        traceId: request.id,
        idempotencyKey: request.headers["idempotency-key"],
        respondAsync: prefersAsync(request),
        hasHungUp: () => request.socket.destroyed,
      });
      const mayBeStored = request.headers["idempotency-key"] !== undefined;
      const current = mayBeStored ? await withCurrentDeliveries(context, request.caller, run) : run;
      return answer(reply, await withAccountNotice(context, request.caller, current));
    },
  );

  api.get(
    "/runs",
    {
      config,
      schema: {
        summary: "Your runs",
        description:
          "A request with `q` searches 5,000 runs at most, so its page can be empty and have a `next_cursor`.",
        querystring: Api.RunQuery,
        response: { 200: Api.pageOf(Api.RunSummary) },
      },
    },
    ({ caller, query }) => listRuns(context, caller, query),
  );

  api.get(
    "/conversations",
    {
      config,
      schema: {
        summary: "Your conversations that have not expired",
        querystring: Api.PageQuery,
        response: { 200: Api.pageOf(Api.ConversationSummary) },
      },
    },
    ({ caller, query }) => listConversations(context, caller, query),
  );

  api.get(
    "/runs/:plan_id",
    { config, schema: { summary: "A run's progress or result", params, response: { 200: Api.Run } } },
    async ({ caller, params }) => withAccountNotice(context, caller, await showRun(context, caller, params.plan_id)),
  );

  api.post(
    "/runs/:plan_id/cancel",
    {
      config,
      schema: {
        summary: "Cancel a run",
        description: "No further call starts. 409 if it has ended.",
        params,
        response: { 200: Api.Run },
      },
    },
    async ({ caller, params }) => {
      await cancelRun(context, caller, params.plan_id);
      return showRun(context, caller, params.plan_id);
    },
  );

  api.get(
    "/runs/:plan_id/trace",
    {
      config: { roles: ["researcher", "ciso"] },
      schema: { summary: "A run's steps and data flow, without values", params, response: { 200: Api.RunTrace } },
    },
    ({ caller, params }) => showTrace(context, caller, params.plan_id),
  );

  api.get(
    "/runs/:plan_id/trace/:log_id/variables",
    {
      config: { roles: ["researcher", "ciso"] },
      schema: {
        summary: "Every variable that one call referred to",
        params: params.extend({ log_id: Api.Id }),
        response: { 200: Api.CallVariables },
      },
    },
    ({ caller, params }) => showVariables(context, caller, params.plan_id, params.log_id),
  );

  api.get(
    "/runs/:plan_id/journal",
    { config: { roles: ["researcher"] }, schema: { summary: "Your run's journal, for `camel replay`", params } },
    ({ caller, params }) => showJournal(context, caller, params.plan_id),
  );

  const timelines = new Timelines(context);
  api.get(
    "/runs/:plan_id/timeline",
    {
      config: { roles: ["researcher"] },
      schema: {
        summary: "Your run, replayed to one step, with its variables and their labels",
        description: "409 while it runs, and 422 if the replay takes over 20 seconds.",
        params,
        querystring: Api.TimelineQuery,
        response: { 200: Api.RunTimeline },
      },
    },
    ({ caller, params, query }) => timelines.show(caller, params.plan_id, query.step),
  );
}

export function approvalRoutes(api: Routes, context: Context): void {
  const config = { roles: ["user"] } as const;

  api.get(
    "/approvals",
    {
      config,
      schema: {
        summary: "What awaits your decision, as a run's user or as an approver",
        querystring: Api.PageQuery,
        response: { 200: Api.pageOf(Api.Approval) },
      },
    },
    ({ caller, query }) => listApprovals(context, caller, query),
  );

  api.post(
    "/approvals/:id",
    {
      config,
      schema: {
        summary: "Decide a parked run, as a whole or call by call",
        description:
          "409 if it is settled, and 410 if it has expired. An approver gets a 200 with the fate of their calls alone.",
        params: z.object({ id: Api.Id }),
        headers: z.looseObject({ prefer }),
        body: Api.Decision,
        response: runResponses,
      },
    },
    async (request, reply) => {
      const { caller, params, body } = request;
      const { reply: run, isOwnRun } = await decideApproval(context, caller, params.id, body, prefersAsync(request));
      // An approver's decision has been taken, however the run then ends, and they cannot follow the run.
      return isOwnRun ? answer(reply, await withAccountNotice(context, caller, run)) : run;
    },
  );
}
