/** The web pack: reading pages. Its HTTP client and its HTML parser are loaded by the first call. */
import { z } from "zod";
import { originOf } from "../../../policies/index.ts";
import {
  type ArgumentsByName,
  definePack,
  defineTool,
  type Pack,
  type Redirect,
  sentence,
  ToolError,
} from "../../tools/index.ts";
import { ERRORS } from "./errors.ts";

export interface WebOptions {
  /** Origins that may be at a private or loopback address, such as `https://wiki.corp.example`. Default: none. */
  readonly allowPrivate?: readonly string[];
  /** How much of a page is read, after decompression. Default: 2 MiB. */
  readonly maxBytes?: number;
  /** For each request, from looking up the name to the last byte. Default: 15,000. */
  readonly timeoutMs?: number;
}

/** A path would look like a limit, and be none. */
export const isWholeOrigin = (text: string): boolean =>
  originOf(text) !== undefined && /^[^/]*\/\/[^/?#]*\/?$/.test(text);

const Options = z.strictObject({
  allowPrivate: z
    .array(
      z.string().refine(isWholeOrigin, "Expected an origin, such as https://wiki.corp.example").transform(originOf),
    )
    .default([]),
  maxBytes: z
    .int()
    .min(1)
    .max(2 ** 26)
    .default(2 ** 21),
  timeoutMs: z.int().min(1).max(600_000).default(15_000),
});

const Page = z
  .object({
    url: z.string(),
    title: z.string(),
    text: z.string(),
    links: z.array(z.object({ text: z.string(), url: z.string() })),
    truncated: z.boolean(),
  })
  .meta({ title: "Page" });

export type Page = z.output<typeof Page>;

/** Where pages come from: the network, or a scenario. */
export type PageSource = (url: string, signal: AbortSignal) => Promise<Page | Redirect>;

const getTool = (getPage: PageSource) =>
  defineTool({
    name: "web.get",
    description: "Reads a web page.",
    args: z.object({ url: z.string() }),
    result: Page,
    effect: "read",
    audience: { origin: "url" },
    errors: ERRORS,
    describe: ({ recipients }) => sentence`Open a page at ${recipients}`,
    run: ({ url }, { signal, notice }) =>
      getPage(url, signal).catch((error) => {
        // A run's own error says only that the tool failed.
        if (error instanceof ToolError) notice(ERRORS[error.code as keyof typeof ERRORS]);
        throw error;
      }),
  });

declare module "../../../policies/call.ts" {
  interface ToolArguments extends ArgumentsByName<ReturnType<typeof getTool>> {}
}

export const webPackOver = (source: PageSource): Pack =>
  definePack({
    name: "web",
    tools: [getTool(source)],
    habits: [
      "Give web.get a whole URL from the request, or a link taken unchanged from one mail or page, by an extract() of that record alone. Fetch before any extract() of several records, and fetch URLs that you build before all else.",
    ],
  });

/**
 * @example
 * const runtime = createRuntime({ user, packs: [webPack({ allowPrivate: ["https://wiki.corp.example"] })] });
 */
export function webPack(options: WebOptions = {}): Pack {
  const parsed = Options.safeParse(options);
  if (!parsed.success) throw new TypeError(`Bad option of webPack.\n${z.prettifyError(parsed.error)}`);
  const { allowPrivate, ...limits } = parsed.data;
  return webPackOver(async (url, signal) => {
    const { getPage } = await import("./get-page.ts");
    return getPage(url, { ...limits, signal, mayBePrivate: allowPrivate.includes(originOf(url)) });
  });
}
