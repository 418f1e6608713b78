import rateLimit from "@fastify/rate-limit";
import type { FastifyInstance } from "fastify";
import type { Role } from "../../client/schemas/common.ts";
import type { Context } from "../context.ts";
import type { Caller } from "../identity/tokens.ts";
import { type Bearer, createVerifier } from "../identity/verifier.ts";
import { Refused } from "../refusal.ts";

declare module "fastify" {
  interface FastifyRequest {
    caller: Bearer & Caller;
  }
  interface FastifyContextConfig {
    /** Who may use the route. Without it, nobody may. */
    roles?: readonly Role[];
  }
}

/** The roles that have a mailbox, and so runs. */
export const MAILBOX_ROLES: readonly Role[] = ["genie", "user", "researcher"];

function wrongRole(needed: readonly Role[], held: readonly Role[]): Refused {
  const has = held.includes("genie") ? "genie, which rules out any other" : held.join(" and ");
  return new Refused(403, "wrong-role", `This needs the role ${needed.join(" or ")}. The token has ${has}.`);
}

/** Checks the token, the role and the tenant's rate for every route of `api`, before a body is read. */
export async function guardRoutes(api: FastifyInstance, context: Context): Promise<void> {
  const { keyring, provider, config, scheduler } = context;
  const verify = createVerifier(keyring, provider);
  await api.register(rateLimit, { global: false });
  const countRequest = api.createRateLimit({
    timeWindow: 60_000,
    // The CISO counts apart, so that a runaway client cannot keep them from the log or the trust list.
    keyGenerator: ({ caller }) => `${caller.tenantId} ${caller.role === "ciso"}`,
    max: ({ caller }) => config.tenant(caller.tenantId).budgets.requestsPerMinute,
  });

  api.decorateRequest("caller");
  api.addHook("onRequest", async (request, reply) => {
    reply.header("cache-control", "no-store");
    const bearer = await verify(request.headers.authorization);
    const { roles = [] } = request.routeOptions.config;
    const role = bearer.builtInRoles.find((held) => roles.includes(held));
    if (!role) throw wrongRole(roles, bearer.builtInRoles);
    request.caller = { ...bearer, role };
    scheduler.notice(bearer.tenantId);
    const rate = await countRequest(request);
    if (!rate.isAllowed && rate.isExceeded) {
      const message = `This tenant may make ${rate.max} requests a minute.`;
      throw new Refused(429, "rate-budget", message, { retryAfterSeconds: Math.max(1, rate.ttlInSeconds) });
    }
  });
}
