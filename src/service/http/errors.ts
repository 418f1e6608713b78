import type { FastifyError, FastifyReply, FastifyRequest } from "fastify";
import type { z } from "zod";
import type { Refusal } from "../../client/schemas/common.ts";
import { BadMailError } from "../../mail/index.ts";
import { DatabaseUnavailableError, DiskFullError } from "../../storage/index.ts";
import { invalid, Refused } from "../refusal.ts";

/** Names the first field that is wrong. */
export function refusalOfIssues([issue]: readonly z.core.$ZodIssue[], part = "body"): Refused {
  const unknownKey = issue?.code === "unrecognized_keys" ? issue.keys[0]?.slice(0, 100) : undefined;
  const path = [...(issue?.path ?? []), ...(unknownKey === undefined ? [] : [unknownKey])];
  return invalid(path.join(".") || part, unknownKey === undefined ? String(issue?.message) : "is not a known field");
}

function refusalOf(error: FastifyError, request: FastifyRequest): Refused {
  if (error instanceof Refused) return error;
  if (error instanceof BadMailError)
    return new Refused(error.code === "too-large" ? 413 : 400, error.code, error.message);
  if (error instanceof DiskFullError) {
    return new Refused(503, "disk-full", "The database's disk is full.", { retryAfterSeconds: 60, cause: error });
  }
  if (error instanceof DatabaseUnavailableError) {
    return new Refused(503, "database-unavailable", "The database is unavailable.", {
      retryAfterSeconds: 5,
      cause: error,
    });
  }
  const { statusCode = 500 } = error;
  if (statusCode === 413) {
    return new Refused(413, "too-large", `The body is larger than ${request.routeOptions.bodyLimit / 2 ** 20} MB.`);
  }
  if (statusCode === 415) return new Refused(415, "wrong-content-type", "This route does not take that Content-Type.");
  if (statusCode < 500) return new Refused(statusCode, "invalid-request", error.message);
  return new Refused(500, "internal", `The service met a fault. Its log has it under ${request.id}.`, { cause: error });
}

export function sendRefusal(error: FastifyError | Refused, request: FastifyRequest, reply: FastifyReply): void {
  const { status, code, message, details } = refusalOf(error as FastifyError, request);
  if (details.cause) request.log[status === 500 ? "error" : "warn"]({ err: details.cause }, message);
  if (details.retryAfterSeconds) reply.header("retry-after", details.retryAfterSeconds);
  if (status === 401) reply.header("www-authenticate", "Bearer");
  const body: Refusal = { error: { code, message, field: details.field }, plan_id: details.planId };
  reply.code(status).type("application/json").send(body);
}
