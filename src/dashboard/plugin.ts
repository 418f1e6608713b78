/**
 * Serves the built browser app. Its files hold no data, so they need no token: the app calls the API with one.
 *
 * To work on the app, run `npx vite build src/dashboard/app --watch` beside the service.
 */
import { join, sep } from "node:path";
import serveFiles from "@fastify/static";
import type { FastifyInstance } from "fastify";
import { PACKAGE_ROOT } from "../util/package-root.ts";

const FOLDER = join(PACKAGE_ROOT, "dist", "dashboard");

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  ...["script", "style", "font", "img", "connect"].map((kind) => `${kind}-src 'self'`),
  "base-uri 'none'",
  "form-action 'none'",
  // No other page may lay itself over the Approve button.
  "frame-ancestors 'none'",
  // With no policy allowed, the browser refuses every way of turning a string into markup.
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

export async function dashboard(app: FastifyInstance): Promise<void> {
  // Relative, like every address in the app, so that a proxy may mount the service under a path.
  for (const path of ["/", "/dashboard"]) app.get(path, (_request, reply) => reply.redirect("dashboard/"));

  await app.register(serveFiles, {
    root: FOLDER,
    prefix: "/dashboard/",
    cacheControl: false,
    setHeaders(reply, path) {
      const namedByContent = path.startsWith(join(FOLDER, "assets") + sep);
      reply.headers({
        "cache-control": namedByContent ? "max-age=31536000, immutable" : "no-cache",
        "content-security-policy": CONTENT_SECURITY_POLICY,
        "cross-origin-opener-policy": "same-origin",
        "referrer-policy": "no-referrer",
        "x-content-type-options": "nosniff",
      });
    },
  });
}
