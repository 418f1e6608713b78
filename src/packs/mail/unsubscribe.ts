/**
 * Leaving a list, by the `List-Unsubscribe` of an authenticated mail: one click (RFC 8058), or a mail (RFC 2369). The sender
 * writes the target, and could name anyone's site or address. So the target is the call's audience, and the mail is answered
 * as if its sender were its only member: any target but their own needs approval. So does a mail to a colleague of
 * theirs that says more than a command and a token, since they would have written it in the user's name.
 */
import { domainOf, isAddress, normaliseAddress, organisationOf, originOf } from "../../../policies/index.ts";
import { defineTool, sentence, type ToolContext, ToolError } from "../../tools/index.ts";
import { fields, text } from "../arguments.ts";
import { aliasFor, whoIsWriting } from "./addressing.ts";
import { referTo } from "./labels.ts";
import { holdsLink, outgoing, report, SENDS } from "./letter.ts";
import { requireMail } from "./read.ts";
import type { Email } from "./store.ts";
import { theMail } from "./wording.ts";

/** `recipient` is an origin or an address. */
type Way = { readonly recipient: string; readonly host: string } & (
  | { readonly url: string }
  | { readonly url?: undefined; readonly subject: string; readonly body: string }
);

const LONGEST_TEXT = 500;

/** Such as `unsubscribe`, `leave 7f3a` or a token alone. */
const COMMAND = /^\s*(?:(?:unsubscribe|unsub|leave|remove|signoff)\s+)?\S*\s*$/i;
const isLetter = (way: Way): boolean =>
  way.url === undefined && [way.subject, way.body].some((each) => !COMMAND.test(each) || holdsLink(each, () => true));

function oneClick(url: string): Way | undefined {
  const origin = originOf(url);
  return origin?.startsWith("https:") ? { recipient: origin, host: new URL(origin).hostname, url } : undefined;
}

/** Of the headers that a `mailto:` can set, only the subject and the body count. A `+` there is no space. */
function byMail(target: string): Way | undefined {
  const [, path, query = ""] = /^mailto:([^?&]*)(?:\?(.*))?$/is.exec(target) ?? [];
  if (path === undefined) return undefined;
  const headers = [...new URLSearchParams(`to=${path}&${query}`.replaceAll("+", "%2B"))];
  const header = (wanted: string): string | undefined => headers.find(([name]) => name.toLowerCase() === wanted)?.[1];
  const recipient = normaliseAddress(header("to") ?? "");
  const [subject, body] = [header("subject") || "unsubscribe", header("body") || "unsubscribe"];
  const isUsable = isAddress(recipient) && subject.length + body.length <= LONGEST_TEXT;
  return isUsable ? { recipient, host: domainOf(recipient), subject, body } : undefined;
}

/** The sender's own target if they give one, and one click before a mail. Or why there is none. */
function wayOut(email: Email, { store, user }: ToolContext): Way | string {
  if (!email.authenticated) return "The mail's sender is not authenticated.";
  const targets = email.list_unsubscribe ?? [];
  const clicks = email.list_unsubscribe_post && store.unsubscribe ? targets.map(oneClick) : [];
  const ways = [...clicks, ...targets.map(byMail)].filter((way) => way !== undefined);
  const company = organisationOf(domainOf(email.from), user.sharedProviders);
  const own = ways.find(({ host }) => company !== undefined && organisationOf(host, user.sharedProviders) === company);
  return own ?? ways[0] ?? "The mail offers no way to unsubscribe by one click or by mail.";
}

export const unsubscribeTool = defineTool({
  ...SENDS,
  name: "email.unsubscribe",
  description: "From the list that sent this mail. Throws if it offers no way.",
  args: fields({ id: text }),
  audience: { fields: ["to" as "id"] },
  organises: true,
  describe: ({ recipients, records }) => sentence`Unsubscribe from ${theMail(records.id)}, by telling ${recipients}`,
  async resolve({ id }, context) {
    const { mail, refers, problem } = await referTo(id, context, { repliedTo: true });
    if (!mail) return { refers, problem };
    const way = wayOut(mail.email, context);
    if (typeof way === "string") return { refers, problem: way };
    // A record with no members lets in no colleague either.
    const members = isLetter(way) && way.recipient !== mail.email.from ? undefined : [mail.email.from];
    const bySender = refers.map((each) => ({ ...each, labels: { ...each.labels, members } }));
    const recipient = { field: "to", address: way.recipient, isDefault: true, isOrigin: way.url !== undefined };
    return { refers: bySender, recipients: [recipient] };
  },
  async run({ id }, context) {
    const { store } = context;
    const mail = await requireMail(id, context);
    const way = wayOut(mail.email, context);
    if (typeof way === "string") throw new ToolError(way);
    if (way.url === undefined) {
      const alias = aliasFor(mail, await whoIsWriting(context));
      const request = { subject: way.subject, body: way.body, alias, unattended: true };
      return report(await store.send(outgoing(request, { subject: ["id"], body: ["id"] }, context)), context);
    }
    const state = await store.unsubscribe?.(way.url, context.signal);
    if (state) context.reportDelivery({ state });
    return { id };
  },
});
