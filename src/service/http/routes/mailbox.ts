import { z } from "zod";
import { identify } from "../../../../policies/index.ts";
import * as Api from "../../../client/schemas/index.ts";
import { enterContacts, ingestMessage, MAX_MESSAGE_BYTES } from "../../../mail/index.ts";
import { toolsUsableBy } from "../../calendars.ts";
import type { Context } from "../../context.ts";
import { showMessage } from "../../messages.ts";
import { invalid } from "../../refusal.ts";
import { setSender, showSender } from "../../sender.ts";
import { MAILBOX_ROLES } from "../access.ts";
import { limitUploads } from "../uploads.ts";
import type { Routes } from "./api.ts";

export function mailboxRoutes(api: Routes, context: Context): void {
  const { storage, config, mail } = context;
  api.get(
    "/me",
    {
      config: { roles: Api.ROLES },
      schema: { summary: "Who the token says you are", response: { 200: Api.Identity } },
    },
    async ({ caller }) => {
      const { mode, policy, approvals, user } = config.tenant(caller.tenantId);
      const { address, name, timeZone } = user(caller.address);
      return {
        tenant_id: caller.tenantId,
        user: { address, name, time_zone: timeZone },
        role: caller.role,
        built_in_roles: caller.builtInRoles,
        roles: caller.roles ?? [],
        expires_at: new Date(caller.expiresAt).toISOString(),
        mode,
        policy: identify(policy),
        approvals,
        live_models: context.hasLiveModels(caller.tenantId),
        tools: await toolsUsableBy(context, caller),
        recorded_turns: context.recordedTurnsFor(caller),
      };
    },
  );

  api.put(
    "/contacts",
    {
      config: { roles: ["user"] },
      schema: {
        summary: "Enter contacts, which are trusted",
        body: Api.Contacts,
        response: { 200: z.object({ count: z.number() }) },
      },
    },
    async ({ caller, body }) => {
      await enterContacts(storage, caller.tenantId, caller.address, body);
      return { count: body.length };
    },
  );

  api.get(
    "/sender",
    {
      config: { roles: ["user"] },
      schema: { summary: "Your aliases and signature", response: { 200: Api.SenderSettings } },
    },
    ({ caller }) => showSender(context, caller),
  );

  api.put(
    "/sender",
    {
      config: { roles: ["user"] },
      schema: {
        summary: "Set your aliases and signature",
        description: "The one that you leave out stays as it is.",
        body: Api.SenderChange,
        response: { 200: Api.SenderSettings },
      },
    },
    ({ caller, body }) => setSender(context, caller, body),
  );

  api.get(
    "/messages/:email_id",
    {
      config: { roles: MAILBOX_ROLES },
      schema: {
        summary: "One message of your mailbox",
        params: z.object({ email_id: Api.Id }),
        response: { 200: Api.Message },
      },
    },
    ({ caller, params }) => showMessage(context, caller, params.email_id),
  );

  api.register(async (messages: Routes) => {
    messages.removeAllContentTypeParsers();
    messages.addContentTypeParser("message/rfc822", { parseAs: "buffer" }, (_request, body, done) => done(null, body));
    messages.post(
      "/messages",
      {
        config: { roles: MAILBOX_ROLES },
        bodyLimit: MAX_MESSAGE_BYTES,
        ...limitUploads(),
        schema: {
          summary: "Store one message in your mailbox",
          consumes: ["message/rfc822"],
          body: z.unknown().meta({ type: "string", format: "binary" }),
          response: { 201: Api.StoredMessage },
        },
      },
      async ({ caller, body }, reply) => {
        if (!Buffer.isBuffer(body)) throw invalid("body", "must be a message, sent as message/rfc822");
        const { id } = await ingestMessage(storage, caller.tenantId, caller.address, body, {
          authservId: mail.authservId,
        });
        return reply.code(201).send({ email_id: id });
      },
    );
  });
}
