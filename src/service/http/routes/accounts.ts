import type { FastifyInstance } from "fastify";
import { z } from "zod";
import * as Api from "../../../client/schemas/index.ts";
import { beginAuthorization, connectByPassword, disconnect, finishAuthorization } from "../../accounts/connect.ts";
import { MAIL } from "../../accounts/providers.ts";
import { accountView, listAccounts } from "../../accounts/views.ts";
import type { Context } from "../../context.ts";
import { Refused } from "../../refusal.ts";
import { MAILBOX_ROLES } from "../access.ts";
import type { Routes } from "./api.ts";

const CALLBACK = "/accounts/callback";

/** Where a provider sends the user back to. It hands the response to the dashboard, which has the user's token. */
export function accountCallback(app: FastifyInstance): void {
  app.get(CALLBACK, { schema: { hide: true } }, (request, reply) => {
    const response = new URL(request.url, "http://localhost").searchParams;
    reply.headers({ "cache-control": "no-store", "referrer-policy": "no-referrer" });
    return reply.redirect(`../dashboard/#/accounts?${response}`);
  });
}

export function accountRoutes(api: Routes, context: Context): void {
  // Without it, a stolen token could be used to guess its user's password.
  const countLogin = api.createRateLimit({
    timeWindow: 60_000,
    max: 10,
    keyGenerator: ({ caller }) => `${caller.tenantId} ${caller.address}`,
  });

  api.get(
    "/accounts",
    {
      config: { roles: MAILBOX_ROLES },
      schema: { summary: "Your accounts, and what you can connect", response: { 200: Api.Accounts } },
    },
    ({ caller }) => listAccounts(context, caller),
  );

  api.post(
    "/accounts/authorizations",
    {
      config: { roles: ["user"] },
      schema: {
        summary: "Begin to connect an account by OAuth",
        body: Api.AuthorizationRequest,
        response: { 200: Api.Authorization },
      },
    },
    async ({ caller, body }) => {
      const service = (context.settings.CAMEL_PUBLIC_URL ?? api.listeningOrigin).replace(/\/$/, "");
      return { url: await beginAuthorization(context, caller, body.provider, service + CALLBACK) };
    },
  );

  api.post(
    "/accounts",
    {
      config: { roles: ["user"] },
      schema: {
        summary: "Connect an account, in place of any of the same name",
        description:
          "409 `unknown-authorization`: you did not begin it, have begun another, or it is used or too old. " +
          "422 `not-granted`, `wrong-account` (someone else's) or `login-refused`. " +
          "429 `too-many-logins`: over ten passwords in a minute. 502 `provider-failed`.",
        body: Api.NewAccount,
        response: { 201: Api.Account },
      },
    },
    async (request, reply) => {
      const { caller, body } = request;
      const rate = "password" in body ? await countLogin(request) : undefined;
      if (rate?.isAllowed === false && rate.isExceeded) {
        const retryAfterSeconds = Math.max(1, rate.ttlInSeconds);
        throw new Refused(429, "too-many-logins", "That is too many passwords in a minute.", { retryAfterSeconds });
      }
      const asker = { ...caller, traceId: request.id };
      const row = await ("password" in body
        ? connectByPassword(context, asker, body.provider, body.password)
        : finishAuthorization(context, asker, new URLSearchParams(body.authorization_response)));
      if (row.name === MAIL) await context.jobs.syncAccounts([row.account_id]);
      return reply.code(201).send(accountView(context, row));
    },
  );

  api.delete(
    "/accounts/:account_id",
    {
      config: { roles: ["user"] },
      schema: {
        summary: "Disconnect an account",
        params: z.object({ account_id: Api.Id }),
        response: { 200: Api.Disconnected },
      },
    },
    async ({ caller, id, params }) => ({
      revoked: await disconnect(context, { ...caller, traceId: id }, params.account_id),
    }),
  );
}
