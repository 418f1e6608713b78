/**
 * The original under a reply. The plan did not ask for it, so it must give nothing away and carry no link: it is left out
 * unless every recipient may read the original, and defused unless it only goes back to its authenticated writer.
 * They may have passed on an outsider's link, so it is defused then too if an outsider's question decided on the reply.
 */
import { makeLinksInert } from "../../../policies/index.ts";
import { type CallContext, factsOfStored } from "../../tools/index.ts";
import { labelMail } from "./labels.ts";
import type { Quote, StoredMail } from "./store.ts";

const LONGEST_QUOTE = 20_000;
const LONGEST_NAME = 200;
/** Of a longer body, the start is not worth loading the whole. */
const LONGEST_LOADED = 256 * 1024;

/** By time zone. Making one takes longer than all the rest of a reply. */
const dateFormats = new Map<string, Intl.DateTimeFormat>();

function dateText(date: string, timeZone: string): string {
  const style = { dateStyle: "medium", timeStyle: "short", timeZone } as const;
  const format = dateFormats.get(timeZone) ?? new Intl.DateTimeFormat("en-GB", style);
  dateFormats.set(timeZone, format);
  const time = Date.parse(date);
  return Number.isNaN(time) ? "an unknown date" : format.format(time);
}

async function startOfBody({ email, deferredLength }: StoredMail, { store }: CallContext): Promise<string> {
  if ((deferredLength ?? 0) > LONGEST_LOADED) return "";
  const body = (deferredLength === undefined ? email.body : (await store.getMail(email.id))?.email.body) ?? "";
  return body.length > LONGEST_QUOTE ? `${body.slice(0, LONGEST_QUOTE).toWellFormed()} […]` : body;
}

export async function quoteOf(mail: StoredMail, context: CallContext): Promise<Quote | undefined> {
  const { from, from_name, date, authenticated } = mail.email;
  const recipients = Object.values(context.recipients).flat();
  const readers = new Set([...(labelMail(mail).readers as readonly string[]), context.user.address]);
  if (recipients.length === 0 || !recipients.every((address) => readers.has(address))) return undefined;
  const text = await startOfBody(mail, context);
  if (text.trim() === "") return undefined;

  const name = from_name.slice(0, LONGEST_NAME).replace(/\s+/g, " ").trim();
  const heading = `On ${dateText(date, context.user.timeZone)}, ${name ? `${name} (${from})` : from} wrote:`;
  const goesBack = authenticated && !mail.written && recipients.every((address) => address === from);
  const staysLive = goesBack && !factsOfStored(context.labelOf().choice).answersOutsider;
  const shown = (words: string): string =>
    staysLive ? words : makeLinksInert(words, new Set(), (one) => readers.has(one));
  return { heading: shown(heading), text: shown(text) };
}
