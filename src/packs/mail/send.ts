/** The tools that send or draft mail. Each delivers to the recipients that the policy checked, and to nobody else. */
import { isAddress, makeLinksInert, normaliseAddress } from "../../../policies/index.ts";
import { type CallContext, defineTool, type Resolution, sentence, ToolError } from "../../tools/index.ts";
import { fields, text } from "../arguments.ts";
import { type Referred, referTo } from "./labels.ts";
import { requireMail } from "./read.ts";
import { addresses, idSchema } from "./schemas.ts";
import type { Email, OutgoingMail, Sent } from "./store.ts";
import { MAX_MESSAGE_BYTES } from "./store.ts";
import { previewMail, theMail } from "./wording.ts";

/** A new id is made from no argument, which is what `lookup` declares. */
const WRITES_MAIL = {
  effect: "write",
  open: "all",
  lookup: true,
  result: idSchema,
  labels: { trusted: true },
  preview: previewMail,
} as const;

const SENDS = { ...WRITES_MAIL, delivers: true } as const;

/** A sender can fill a Cc header, and judging a reply to all of it takes quadratic time. */
const MOST_RECIPIENTS = 1000;

const LONGEST_SEARCHED = 100_000;

type Given = { readonly to?: string[]; readonly cc?: string[]; readonly bcc?: string[] };

const holdsLink = (text: string, isHarmless: (address: string) => boolean): boolean =>
  text.length > LONGEST_SEARCHED || makeLinksInert(text, new Set(), isHarmless) !== text;

/** Fills in a reply's default recipient, and finds what would keep the mail from going. */
function resolution({ to, cc = [], bcc = [] }: Given, referred?: Referred): Resolution {
  if ((to?.length ?? 0) + cc.length + bcc.length > MOST_RECIPIENTS) {
    throw new ToolError(`A mail may have at most ${MOST_RECIPIENTS} recipients.`);
  }
  const answered = referred?.refers[0]?.repliedTo ? referred.mail?.email : undefined;
  const defaults = to === undefined && answered ? [answered.reply_to ?? answered.from] : [];
  const all = [...(to ?? defaults), ...cc, ...bcc];
  const unusable = all.some((address) => !isAddress(normaliseAddress(address)))
    ? "A recipient is not one mail address."
    : undefined;
  // A reply repeats the subject. A link in it tells its writer nothing if nobody else gets the reply. The
  // writer can put anyone in Reply-To, and a forger anyone in From.
  const passesLinkOn =
    answered !== undefined &&
    all.some((address) => !answered.authenticated || normaliseAddress(address) !== answered.from) &&
    holdsLink(answered.subject, (address) => address === answered.from);
  return {
    recipients: defaults.map((address) => ({ field: "to", address })),
    refers: passesLinkOn ? referred?.refers.map((each) => ({ ...each, holdsLinks: true })) : referred?.refers,
    problem: referred?.problem ?? (all.length === 0 ? "The mail has no recipient." : unusable),
  };
}

interface Composed extends Pick<OutgoingMail, "subject" | "body" | "repliesTo" | "forwards"> {
  /** The arguments that the subject and the body are made from. */
  readonly from: { readonly subject: string[]; readonly body: string[] };
}

function outgoing({ from, ...mail }: Composed, context: CallContext): OutgoingMail {
  if (Buffer.byteLength(mail.subject) + Buffer.byteLength(mail.body) > MAX_MESSAGE_BYTES) {
    throw new ToolError(`The mail's text is larger than ${MAX_MESSAGE_BYTES / 2 ** 20} MB.`);
  }
  const { to = [], cc = [], bcc = [] } = context.recipients;
  const written = {
    subject: context.labelOf(...from.subject),
    body: context.labelOf(...from.body),
    decision: context.labelOf(),
  };
  return { to, cc, bcc, ...mail, date: context.now, written };
}

function report({ id, delivery, notice }: Sent, context: CallContext): { id: string } {
  if (delivery) context.reportDelivery({ state: delivery, id });
  if (notice) context.notice(notice);
  return { id };
}

const send = async (mail: Composed, context: CallContext): Promise<{ id: string }> =>
  report(await context.store.send(outgoing(mail, context)), context);

const replySubject = ({ subject }: Email): string => `Re: ${subject.replace(/^(?:\s*re\s*:)+\s*/i, "")}`.trimEnd();
const forwardSubject = ({ subject }: Email): string => `Fwd: ${subject.replace(/^(?:\s*fwd?\s*:)+\s*/i, "")}`.trimEnd();

function forwardedText(email: Email, note: string | undefined): string {
  const header = [
    "---------- Forwarded message ----------",
    `From: ${`${email.from_name} <${email.from}>`.trimStart()}`,
    `Date: ${email.date}`,
    `Subject: ${email.subject}`,
    `To: ${email.to.join(", ")}`,
    ...(email.cc.length > 0 ? [`Cc: ${email.cc.join(", ")}`] : []),
  ];
  return [...(note ? [note] : []), header.join("\n"), email.body].join("\n\n");
}

/** An attachment may hold anything, and a long text is not worth the search. */
function mayHoldLinks(email: Email): boolean {
  if (email.attachments.length > 0) return true;
  const text = [email.from_name, email.subject, email.body].join("\n");
  // A header's address, too, can read as a site: `evil.example/a/@x.example`.
  const headers = [email.from, ...email.to, ...email.cc].join("\n");
  return holdsLink(text, (address) => address === email.from) || holdsLink(headers, () => true);
}

export const mailSendingTools = [
  defineTool({
    ...SENDS,
    name: "email.send_reply",
    description: "Sets the subject and thread. Without to, it goes to the sender.",
    args: fields({ id: text, body: text, to: addresses.optional(), cc: addresses.optional() }),
    audience: { fields: ["to", "cc"] },
    describe: ({ recipients, records }) => sentence`Send ${recipients} a reply to ${theMail(records.id)}`,
    resolve: async (args, context) => resolution(args, await referTo(args.id, context, { repliedTo: true })),
    async run({ id, body }, context) {
      const { email } = await requireMail(id, context);
      return send(
        { subject: replySubject(email), body, repliesTo: id, from: { subject: ["id"], body: ["body"] } },
        context,
      );
    },
  }),

  defineTool({
    ...SENDS,
    name: "email.send",
    description: "",
    args: fields({ to: addresses, cc: addresses.optional(), bcc: addresses.optional(), subject: text, body: text }),
    audience: { fields: ["to", "cc", "bcc"], hidden: ["bcc"] },
    describe: ({ args, recipients }) => sentence`Send ${theMail({ title: args.subject })} to ${recipients}`,
    resolve: (args) => resolution(args),
    run: ({ subject, body }, context) =>
      send({ subject, body, from: { subject: ["subject"], body: ["body"] } }, context),
  }),

  defineTool({
    ...SENDS,
    name: "email.forward",
    description: "With its text and attachments.",
    args: fields({ id: text, to: addresses, note: text.optional() }),
    audience: { fields: ["to"] },
    describe({ recipients, records: { id: mail } }) {
      const files = mail?.attachments?.length ? sentence`, with what is attached,` : undefined;
      return sentence`Forward ${theMail(mail)}${files} to ${recipients}`;
    },
    async resolve(args, context) {
      const referred = await referTo(args.id, context, { whole: true });
      const holdsLinks = referred.mail && mayHoldLinks(referred.mail.email);
      return resolution(args, { ...referred, refers: referred.refers.map((each) => ({ ...each, holdsLinks })) });
    },
    async run({ id, note }, context) {
      const { email } = await requireMail(id, context, { deferBodies: false });
      const from = { subject: ["id"], body: ["id", "note"] };
      return send({ subject: forwardSubject(email), body: forwardedText(email, note), forwards: id, from }, context);
    },
  }),

  defineTool({
    ...WRITES_MAIL,
    name: "email.create_draft",
    description: "With reply_to_id, to and subject default as for a reply.",
    args: fields({ to: addresses.optional(), subject: text.optional(), body: text, reply_to_id: text.optional() }),
    audience: { fields: ["to"] },
    draft: true,
    describe: ({ args, recipients, records }) =>
      args.reply_to_id === undefined
        ? sentence`Save a draft of ${theMail({ title: args.subject })} for ${recipients}`
        : sentence`Save a draft for ${recipients}, in reply to ${theMail(records.reply_to_id)}`,
    async resolve(args, context) {
      const id = args.reply_to_id;
      return resolution(
        args,
        id === undefined ? undefined : await referTo(id, context, { field: "reply_to_id", repliedTo: true }),
      );
    },
    async run({ subject, body, reply_to_id: repliesTo }, context) {
      const answered = repliesTo === undefined ? undefined : (await requireMail(repliesTo, context)).email;
      const from = { subject: [subject === undefined ? "reply_to_id" : "subject"], body: ["body"] };
      const draft = { subject: subject ?? (answered ? replySubject(answered) : ""), body, repliesTo, from };
      return report(await context.store.saveDraft(outgoing(draft, context)), context);
    },
  }),
];
