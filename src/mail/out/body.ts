/** The text of a mail that a run wrote, as its recipients get it. Its plain form and its HTML say the same. */
import { signed } from "../../packs/mail/sent.ts";
import type { OutgoingMail } from "../../packs/mail/store.ts";

type Body = Pick<OutgoingMail, "body" | "signature" | "quote">;

const LINE_END = /\r\n|[\r\n]/;

export function plainTextOf({ body, signature, quote }: Body): string {
  const quoted = quote ? [quote.heading, ...quote.text.split(LINE_END).map((line) => `> ${line}`.trimEnd())] : [];
  return [signed(body, signature), ...(quote ? ["", ...quoted] : [])].join("\n");
}

const ENTITIES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** Nothing in the text becomes markup, not even a link: whether one is live has been decided of the text. */
function asText(text: string): string {
  const escaped = text.replace(/[&<>]/g, (character) => ENTITIES[character] as string);
  return `<div dir="auto" style="white-space:pre-wrap">${escaped.split(LINE_END).join("<br>")}</div>`;
}

const QUOTED = '<blockquote type="cite" style="margin:0 0 0 .8ex;border-left:1px solid #ccc;padding-left:1ex">';

export function htmlOf({ body, signature, quote }: Body): string {
  const quoted = quote ? `<br>${asText(quote.heading)}${QUOTED}${asText(quote.text)}</blockquote>` : "";
  return asText(signed(body, signature)) + quoted;
}
