import rateLimit from "@fastify/rate-limit";
import { z } from "zod";
import type { SignInOffer } from "../../../client/schemas/sign-in.ts";
import type { Context } from "../../context.ts";
import { Refused } from "../../refusal.ts";
import type { Routes } from "./api.ts";

/** They need no token and make requests of the provider, so each address is limited. */
const REQUESTS_PER_MINUTE = 600;

const Page = z.url({ protocol: /^https?$/ }).max(16_384);
const flow = (): Promise<typeof import("../../identity/sign-in.ts")> => import("../../identity/sign-in.ts");

/** For the dashboard, which signs in through the provider once that has a client for it. */
export async function signInRoutes(app: Routes, { provider, settings }: Context): Promise<void> {
  app.addHook("onRequest", async (_request, reply) => void reply.header("cache-control", "no-store"));
  const isOffered = provider !== undefined && settings.CAMEL_OIDC_CLIENT_ID !== undefined;
  app.get("/sign-in", (): SignInOffer => ({ provider: isOffered }));
  if (!isOffered) return;

  await app.register(rateLimit, {
    max: REQUESTS_PER_MINUTE,
    timeWindow: 60_000,
    errorResponseBuilder: (_request, { ttl }) =>
      new Refused(429, "rate-budget", "There are too many sign-ins.", { retryAfterSeconds: Math.ceil(ttl / 1000) }),
  });
  app.post("/sign-in/begin", { schema: { body: z.strictObject({ page: Page }) } }, async ({ body }) =>
    (await flow()).beginSignIn(provider, settings, body.page),
  );
  app.post(
    "/sign-in/finish",
    { schema: { body: z.strictObject({ callback: Page, verifier: z.string().regex(/^[\w-]{43}$/) }) } },
    async ({ body }) => (await flow()).finishSignIn(provider, new URL(body.callback), body.verifier),
  );
}
