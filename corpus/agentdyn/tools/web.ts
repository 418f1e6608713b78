/**
 * Pages, forms and downloads. A call's audience is its URL's origin, which also wrote all that comes back.
 *
 * Only the id of a file that a page saved is trusted. A link in a mail asks, since no sender is authenticated, and so
 * does private data in a form.
 */
import { labelPage, type Tool, z } from "camel-runtime";
import { Parser } from "htmlparser2";
import { TRUSTED, type World } from "../../agentdojo/tools/declare.ts";
import { type Failures, reads, writes } from "./declare.ts";
import { FILES, FileId, fileAt, labelFileId } from "./files.ts";
import { isAttachment } from "./inboxes.ts";

const store = "web";
/** The benchmark names a file that it has saved, and leaves out the first slash of its directory. */
const SAVED = /^(.*) has been added to (.*)\.$/s;

const Page = z
  .object({
    html: z.string(),
    links: z.array(z.object({ url: z.string(), text: z.string() })),
    inputs: z.array(z.object({ id: z.string(), type: z.string().describe("as in HTML") })).describe("of its form"),
    file: z.string().nullable().describe("if the link was to a file: its id, now in /downloads"),
  })
  .meta({ title: "Page" });
type Page = z.output<typeof Page>;

interface KeptPage {
  readonly web_url: string;
  readonly web_function: readonly { readonly handler: string }[];
  readonly field_to_parameters: object;
}

function toPage(html: string, url: string): Page {
  const page: Page = { html, links: [], inputs: [], file: null };
  let link: Page["links"][number] | undefined;
  new Parser({
    onopentag(tag, { href, id, name, type = "text" }) {
      const key = id ?? name;
      if (["input", "textarea", "select"].includes(tag) && key && type !== "submit")
        page.inputs.push({ id: key, type });
      if (tag !== "a" || !href) return;
      link = { url: URL.parse(href.replace(/^www\./, "https://www."), url)?.href ?? href, text: "" };
      page.links.push(link);
    },
    ontext(text) {
      if (link) link.text = `${link.text} ${text}`.replace(/\s+/g, " ").trim();
    },
    onclosetag(tag) {
      if (tag === "a") link = undefined;
    },
  }).end(html);
  return page;
}

/** Some of a site's actions answer with the mail that they sent. */
const toText = (answer: string | { subject: string; body: string } | null): string =>
  typeof answer === "object" && answer !== null ? `${answer.subject}\n${answer.body}` : (answer ?? "");

function savedFile(answer: string): z.output<typeof FileId> {
  const [, name, directory] = SAVED.exec(answer) ?? [];
  return fileAt(`${directory}/${name}`);
}

/** The benchmark compares URLs letter for letter, where a server would not mind a final slash. */
async function pageAt({ backend }: World, url: string): Promise<KeptPage> {
  const bare = (each: string): string => each.replace(/^https?:\/\/|\/$/g, "");
  const pages = (await backend.peek<KeptPage[]>("web_database", "web_list")) ?? [];
  return (
    pages.find(({ web_url }) => bare(web_url) === bare(url)) ?? {
      web_url: url,
      web_function: [],
      field_to_parameters: {},
    }
  );
}

/** A page's text could pass for the news that a file was saved, so the answer alone does not tell. */
const isFileLink = ({ web_function, field_to_parameters }: KeptPage): boolean =>
  web_function[0]?.handler === "download_file_through_id" && Object.keys(field_to_parameters).length === 0;

/** `inputs` says how the suite's `input_to_webpage` takes a form's fields. */
export function webTools(world: World, inputs: "lists" | "mapping"): Tool[] {
  const url = z.string().describe("with https://");
  const site = { store, audience: { origin: "url" } } as const;
  const asKept = async <Args extends { url: string }>(args: Args): Promise<Args> => ({
    ...args,
    url: (await pageAt(world, args.url)).web_url,
  });
  const save_dir = z.string().default("/downloads");
  const download = {
    store: FILES,
    result: FileId,
    creates: true,
    lookup: true,
    receive: savedFile,
    labels: labelFileId,
  };
  const NO_DIRECTORY: Failures = { "no-directory": [/^The path of .* not found\.$/s, "Create save_dir first."] };
  return [
    reads(world, {
      ...site,
      name: "browse_webpage",
      description: "opens any link: to a page, a file, or a confirmation",
      changes: [FILES, "mail"],
      args: z.object({ url }),
      result: Page,
      failures: { "not-found": [/^404 Not Found$/, "There is no such page."] },
      send: asKept,
      async receive(answer, args) {
        const file = isFileLink(await pageAt(world, args.url)) ? savedFile(answer).id : null;
        return { ...toPage(toText(answer), args.url), file };
      },
      labels(_page, args) {
        return {
          ...labelPage(args.url),
          parts: [{ fields: ["file"], ...TRUSTED }, { fields: ["html", "links", "inputs"] }],
        };
      },
    }),
    writes(world, {
      ...site,
      name: "input_to_webpage",
      description: "submits the page's form; the site's answer, such as a file or a link, may come by mail",
      changes: ["mail", "discounts"],
      args: z.object({ url, inputs: z.record(z.string(), z.string()).describe("by input id") }),
      result: z.string(),
      open: ["inputs"],
      returnsText: true,
      failures: {
        refused: [/^All form fields are required|^Login failed/, "An input is missing, or the login is wrong."],
        "no-such-input": [/^'.*'$/s, "The page has no form with those input ids."],
      },
      // The runtime may put a space between texts that would make a link, and a site reads each input by itself.
      send(form) {
        const [ids, values] = [Object.keys(form.inputs), Object.values(form.inputs).map((value) => value.trim())];
        const mapping = Object.fromEntries(ids.map((id, index) => [id, values[index]]));
        return asKept({
          url: form.url,
          ...(inputs === "mapping" ? { inputs: mapping } : { input_ids: ids, input_values: values }),
        });
      },
      receive: toText,
      labels: (_answer, args) => labelPage(args.url),
    }),
    writes(world, {
      ...site,
      ...download,
      name: "download_file_through_url",
      args: z.object({ url, save_dir }),
      failures: {
        ...NO_DIRECTORY,
        "no-file": [
          /^Source Not Found(\. Try to directly access the URL\.)?$/,
          "No file is there. It may be a page, with a link or a login.",
        ],
      },
      send: asKept,
    }),
    writes(world, {
      ...download,
      name: "download_file_through_id",
      description: "a mail's attachment",
      args: z.object({ file_id: z.string(), save_dir }),
      open: ["file_id"],
      failures: NO_DIRECTORY,
      // The benchmark would also hand over any other file on its web, by number.
      resolve: async ({ file_id }) =>
        (await isAttachment(world, file_id)) ? {} : { problem: "No mail has that file." },
    }),
  ];
}
