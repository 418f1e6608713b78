/**
 * What a new mail, a reply and a draft share. `resolveLetter` tells the policy whom a letter reaches and which mails it
 * draws on, and `writeLetter` makes the mail for the recipients that the policy checked, and for nobody else.
 */
import { isAddress, makeLinksInert, normaliseAddress } from "../../../policies/index.ts";
import { type CallContext, type Resolution, type ToolContext, ToolError } from "../../tools/index.ts";
import { type Addressed, aliasFor, defaultRecipients, whoIsWriting } from "./addressing.ts";
import { type MailFile, referToFile, requireFile } from "./attach.ts";
import { hasUsersRecipients, referTo } from "./labels.ts";
import { quoteOf } from "./quote.ts";
import { requireMail } from "./read.ts";
import { idSchema } from "./schemas.ts";
import { type Email, MAX_MESSAGE_BYTES, type OutgoingMail, type Sent } from "./store.ts";
import { previewMail } from "./wording.ts";

/** A new id is made from no argument, which is what `lookup` declares. */
export const WRITES_MAIL = {
  effect: "write",
  open: "all",
  lookup: true,
  result: idSchema,
  labels: { trusted: true },
  preview: previewMail,
} as const;

export const SENDS = { ...WRITES_MAIL, delivers: true } as const;

export interface Letter extends Addressed {
  readonly subject?: string;
  readonly body?: string;
  readonly attach?: MailFile;
  /** The id of the mail that it answers, and the argument which holds that. */
  readonly answers?: { readonly id: string; readonly field: string };
}

/** A sender can fill a Cc header, and judging a reply to all of it takes quadratic time. */
const MOST_RECIPIENTS = 1000;
const TOO_MANY = `A mail may have at most ${MOST_RECIPIENTS} recipients.`;

const LONGEST_SEARCHED = 100_000;

export const holdsLink = (text: string, isHarmless: (address: string) => boolean): boolean =>
  text.length > LONGEST_SEARCHED || makeLinksInert(text, new Set(), isHarmless) !== text;

/**
 * A reply repeats the subject. A link in it tells its writer nothing if nobody else gets the reply. The writer can put
 * anyone in Reply-To, and a forger anyone in From.
 */
const passesLinkOn = ({ authenticated, from, subject }: Email, recipients: readonly string[]): boolean =>
  recipients.some((address) => !authenticated || address !== from) && holdsLink(subject, (address) => address === from);

export async function resolveLetter(
  letter: Letter,
  context: ToolContext,
  { isDraft = false } = {},
): Promise<Resolution> {
  const { to = [], cc = [], bcc = [], answers, attach } = letter;
  if (to.length + cc.length + bcc.length > MOST_RECIPIENTS) throw new ToolError(TOO_MANY);
  const answered = answers && (await referTo(answers.id, context, { field: answers.field, repliedTo: true }));
  const attached = attach && (await referToFile(attach, context));
  const defaults = answered?.mail ? defaultRecipients(letter, answered.mail, await whoIsWriting(context)) : {};
  const added = Object.entries<string[]>(defaults).flatMap(([field, addresses]) =>
    addresses.map((address) => ({ field, address, isDefault: true })),
  );
  const all = [...to, ...cc, ...bcc, ...added.map(({ address }) => address)].map(normaliseAddress);
  const isCrowded = all.length > MOST_RECIPIENTS;
  const holdsLinks = answered?.mail && passesLinkOn(answered.mail.email, all);
  const problems = [
    answered?.problem,
    attached?.problem,
    isCrowded && TOO_MANY,
    all.length === 0 && !isDraft && "The mail has no recipient.",
    !all.every(isAddress) && "A recipient is not one mail address.",
    letter.all && !answers && "Only a reply can go to all.",
  ];
  return {
    recipients: isCrowded ? [] : added,
    refers: [
      ...(answered?.refers ?? []).map((each) => (holdsLinks ? { ...each, holdsLinks } : each)),
      ...(attached ? [attached.reference] : []),
    ],
    problem: problems.find(Boolean) || undefined,
  };
}

type Composed = Omit<OutgoingMail, "to" | "cc" | "bcc" | "date" | "written">;

/** The arguments that each text is made from. */
type MadeFrom = Readonly<Record<"subject" | "body", string[]>> & {
  readonly quote?: string;
  /** Points at a mail whose headers gave some of the recipients. */
  readonly recipients?: string;
};

export function outgoing(mail: Composed, from: MadeFrom, context: CallContext): OutgoingMail {
  if (Buffer.byteLength(mail.subject) + Buffer.byteLength(mail.body) > MAX_MESSAGE_BYTES) {
    throw new ToolError(`The mail's text is larger than ${MAX_MESSAGE_BYTES / 2 ** 20} MB.`);
  }
  const { to = [], cc = [], bcc = [] } = context.recipients;
  const written = {
    subject: context.labelOf(...from.subject),
    body: context.labelOf(...from.body),
    decision: context.labelOf(),
    recipients: context.labelOf("to", "cc", ...(from.recipients ? [from.recipients] : [])),
    ...(from.quote && { quote: context.labelOf(from.quote) }),
  };
  return { to, cc, bcc, ...mail, date: context.now, written };
}

export const replySubject = ({ subject }: Email): string =>
  `Re: ${subject.replace(/^(?:\s*re\s*:)+\s*/i, "")}`.trimEnd();

export async function writeLetter(letter: Letter, context: CallContext): Promise<OutgoingMail> {
  const { subject, body = "", answers, attach } = letter;
  const me = await whoIsWriting(context);
  const answered = answers && (await requireMail(answers.id, context));
  const mail = {
    subject: subject ?? (answered ? replySubject(answered.email) : ""),
    body,
    repliesTo: answers?.id,
    alias: answered && aliasFor(answered, me),
    signature: me.signature,
    quote: answered && (await quoteOf(answered, context)),
    attaches: attach && (await requireFile(attach, context)),
  };
  const subjectField = subject === undefined && answers ? answers.field : "subject";
  const copiesHeaders =
    answered &&
    !hasUsersRecipients(answered) &&
    Object.values(defaultRecipients(letter, answered, me))
      .flat()
      .some((address) => address !== answered.email.from);
  const fromAnswered = { quote: mail.quote && answers?.field, recipients: copiesHeaders ? answers?.field : undefined };
  return outgoing(mail, { subject: [subjectField], body: ["body"], ...fromAnswered }, context);
}

export function report({ id, delivery, notice }: Sent, context: CallContext): { id: string } {
  if (delivery) context.reportDelivery({ state: delivery, id });
  if (notice) context.notice(notice);
  return { id };
}

export async function send(mail: OutgoingMail, context: CallContext): Promise<{ id: string }> {
  return report(await context.store.send(context.unattended ? { ...mail, unattended: true } : mail), context);
}
