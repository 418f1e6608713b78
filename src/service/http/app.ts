import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import cors from "@fastify/cors";
import fastify, { type FastifyBaseLogger, type FastifyInstance, LogController } from "fastify";
import type { z } from "zod";
import { API_PREFIX } from "../../client/paths.ts";
import { dashboard } from "../../dashboard/plugin.ts";
import type { Context } from "../context.ts";
import { notFound } from "../refusal.ts";
import { guardRoutes } from "./access.ts";
import { refusalOfIssues, sendRefusal } from "./errors.ts";
import { countLargeReplies } from "./large-replies.ts";
import { describeRoutes } from "./openapi.ts";
import { accountCallback, accountRoutes } from "./routes/accounts.ts";
import type { Routes } from "./routes/api.ts";
import { auditRoutes } from "./routes/audit.ts";
import { mailboxRoutes } from "./routes/mailbox.ts";
import { operationRoutes } from "./routes/operations.ts";
import { progressRoutes } from "./routes/progress.ts";
import { approvalRoutes, runRoutes } from "./routes/runs.ts";
import { signInRoutes } from "./routes/sign-in.ts";

const TRACEPARENT = /^(?!ff)[0-9a-f]{2}-(?!0{32})([0-9a-f]{32})-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}($|-)/;

/** What a page on a listed origin may do. It sends a token, so it needs no cookies. */
const CROSS_ORIGIN = {
  methods: ["GET", "POST", "PUT", "DELETE"],
  exposedHeaders: ["content-disposition", "location", "retry-after"],
  maxAge: 600,
};

/** From a W3C `traceparent`, or else new. It is the request's id, so every log line has it. */
const traceIdOf = ({ headers }: IncomingMessage): string =>
  TRACEPARENT.exec(String(headers.traceparent))?.[1] ?? randomUUID().replaceAll("-", "");

export async function createApp(context: Context): Promise<FastifyInstance> {
  const app = fastify({
    loggerInstance: context.log as FastifyBaseLogger,
    logController: new LogController({ disableRequestLogging: true, requestIdLogLabel: "trace_id" }),
    genReqId: traceIdOf,
    bodyLimit: 2 ** 20,
    requestTimeout: 120_000,
    frameworkErrors: sendRefusal,
  });
  app.setValidatorCompiler<z.ZodType>(({ schema, httpPart }) => (input) => {
    const parsed = schema.safeParse(input);
    if (parsed.success) return { value: parsed.data };
    // An id that is no UUID names nothing, just as one that is someone else's.
    return { error: httpPart === "params" ? notFound("id") : refusalOfIssues(parsed.error.issues, httpPart) };
  });
  // The compiler checks what handlers return. A second check could only turn a finished run into a 500.
  app.setSerializerCompiler(() => JSON.stringify);
  app.removeContentTypeParser("text/plain");
  app.setErrorHandler(sendRefusal);
  app.setNotFoundHandler((request, reply) => sendRefusal(notFound("route"), request, reply));
  app.addHook("onResponse", (request, reply, done) => {
    // The route, and not the URL, which holds what the caller typed.
    const labels = { method: request.method, route: request.routeOptions.url ?? "none", status: reply.statusCode };
    context.metrics.requests.observe(labels, reply.elapsedTime / 1000);
    request.log[request.caller || reply.statusCode === 403 ? "info" : "debug"](
      { ms: Math.round(reply.elapsedTime), ...labels },
      "request",
    );
    done();
  });

  const origin = context.settings.CAMEL_CORS_ORIGINS;
  if (origin) await app.register(cors, { origin, ...CROSS_ORIGIN });
  await describeRoutes(app);
  operationRoutes(app, context);
  accountCallback(app);
  await app.register(dashboard);
  await app.register((routes: Routes) => signInRoutes(routes, context), { prefix: "/dashboard" });
  await app.register(
    async (api: Routes) => {
      await guardRoutes(api, context);
      countLargeReplies(api, context);
      for (const declare of [runRoutes, approvalRoutes, progressRoutes, mailboxRoutes, accountRoutes, auditRoutes])
        declare(api, context);
    },
    { prefix: API_PREFIX },
  );
  return app;
}
