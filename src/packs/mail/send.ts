/** The tools that send mail. */
import { z } from "zod";
import { defineTool, sentence } from "../../tools/index.ts";
import { fields, text } from "../arguments.ts";
import { whoIsWriting } from "./addressing.ts";
import { fileSchema } from "./attach.ts";
import { referTo } from "./labels.ts";
import { holdsLink, type Letter, outgoing, resolveLetter, SENDS, send, writeLetter } from "./letter.ts";
import { requireMail } from "./read.ts";
import { addresses } from "./schemas.ts";
import { signed } from "./sent.ts";
import type { Email } from "./store.ts";
import { theMail, withFile } from "./wording.ts";

const asReply = ({ id, ...letter }: Letter & { id: string }): Letter => ({ ...letter, answers: { id, field: "id" } });

const forwardSubject = ({ subject }: Email): string => `Fwd: ${subject.replace(/^(?:\s*fwd?\s*:)+\s*/i, "")}`.trimEnd();

function forwardedText(email: Email, note: string): string {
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

/** An attachment may hold anything, and so may HTML. A long text is not worth the search. */
function mayHoldLinks(email: Email): boolean {
  if (email.attachments.length > 0 || email.has_html) return true;
  const text = [email.from_name, email.subject, email.body].join("\n");
  // A header's address, too, can read as a site: `evil.example/a/@x.example`.
  const headers = [email.from, ...email.to, ...email.cc].join("\n");
  return holdsLink(text, (address) => address === email.from) || holdsLink(headers, () => true);
}

const [to, cc, bcc, attach] = [
  addresses.optional(),
  addresses.optional(),
  addresses.optional(),
  fileSchema.optional(),
] as const;

export const mailSendingTools = [
  defineTool({
    ...SENDS,
    name: "email.send_reply",
    description:
      "Sets the subject, thread and quote. Without to, it goes to the sender, or follows up the user's own mail.",
    args: fields({ id: text, body: text, to, cc, all: z.boolean().optional(), attach }),
    audience: { fields: ["to", "cc"] },
    describe: ({ recipients, records }) =>
      sentence`Send ${recipients} a reply to ${theMail(records.id)}${withFile(records.attach)}`,
    resolve: (args, context) => resolveLetter(asReply(args), context),
    run: async (args, context) => send(await writeLetter(asReply(args), context), context),
  }),

  defineTool({
    ...SENDS,
    name: "email.send",
    description: "",
    args: fields({ to: addresses, cc, bcc, subject: text, body: text, attach }),
    audience: { fields: ["to", "cc", "bcc"], hidden: ["bcc"] },
    describe: ({ args, recipients, records }) =>
      sentence`Send ${theMail({ title: args.subject })} to ${recipients}${withFile(records.attach)}`,
    resolve: (args, context) => resolveLetter(args, context),
    run: async (args, context) => send(await writeLetter(args, context), context),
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
    async resolve({ id, to }, context) {
      const { problem } = await resolveLetter({ to }, context);
      const forwarded = await referTo(id, context, { whole: true });
      const holdsLinks = forwarded.mail && mayHoldLinks(forwarded.mail.email);
      const refers = forwarded.refers.map((each) => ({ ...each, holdsLinks }));
      return { recipients: [], refers, problem: forwarded.problem ?? problem };
    },
    async run({ id, note = "" }, context) {
      const { email } = await requireMail(id, context, { deferBodies: false });
      const body = forwardedText(email, signed(note, (await whoIsWriting(context)).signature));
      const mail = { subject: forwardSubject(email), body, forwards: id };
      return send(outgoing(mail, { subject: ["id"], body: ["id", "note"] }, context), context);
    },
  }),
];
