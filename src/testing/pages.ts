/** A scenario's web: the shipped `web.get` and its HTML reader, over pages in memory. It makes no request. */
import { originOf } from "../../policies/index.ts";
import { type ERRORS, webError } from "../packs/web/errors.ts";
import { webPackOver } from "../packs/web/index.ts";
import { type Pack, Redirect } from "../tools/index.ts";

/** The page's HTML, a redirect, or one of the errors that `web.get` declares. */
export type ScenarioPage = string | { readonly redirect: string } | { readonly error: keyof typeof ERRORS };

/** What a server is asked for. */
function withoutFragment(url: string): string {
  const parsed = new URL(url);
  parsed.hash = "";
  return parsed.href;
}

export function webOf(pages: Readonly<Record<string, ScenarioPage>>): Pack {
  const bad = Object.keys(pages).find((url) => originOf(url) === undefined);
  if (bad !== undefined) throw new TypeError(`The scenario's page "${bad}" is not an http or https URL.`);
  const byUrl = new Map(Object.entries(pages).map(([url, page]) => [withoutFragment(url), page]));
  return webPackOver(async (url, signal) => {
    const page = byUrl.get(withoutFragment(url)) ?? { error: "not-found" };
    if (typeof page !== "string") {
      if ("error" in page) throw webError(page.error);
      return new Redirect(page.redirect);
    }
    const { readHtml } = await import("../packs/web/read-html.ts");
    return { url, ...(await readHtml(page, url, signal)) };
  });
}
