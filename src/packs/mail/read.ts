/** The tools that read mail. */

import { z } from "zod";
import { Deferred, defineTool, Labelled, Settled, sentence, type ToolContext, ToolError } from "../../tools/index.ts";
import { fields, text } from "../arguments.ts";
import { fileSchema, filesThatFit } from "./attach.ts";
import { labelAttachment, labelMail, labelMailList, NO_SUCH_MAIL, RAW_FIELDS, resolveMail } from "./labels.ts";
import { isForward, withoutQuotes } from "./quotes.ts";
import { emailSchema } from "./schemas.ts";
import { isAutomatic } from "./senders.ts";
import { deferring, type StoredMail } from "./store.ts";
import { previewMail, theMail } from "./wording.ts";

/** Before a mail's id, in the key of a deferred body that is to be given without its quotations. */
const NEW_TEXT = "new-text:";

async function loadBodies(keys: readonly string[], { store }: ToolContext): Promise<string[]> {
  const ids = keys.map((key) => (key.startsWith(NEW_TEXT) ? key.slice(NEW_TEXT.length) : key));
  const bodies = (await store.readBodies?.(ids)) ?? [];
  return bodies.map((body, index) => (ids[index] === keys[index] ? body : withoutQuotes(body)));
}

export const LOOKUP = {
  effect: "read",
  audience: "nobody",
  lookup: true,
  rawFields: RAW_FIELDS,
  preview: previewMail,
} as const;
export const FINDS_MAIL = { ...LOOKUP, load: loadBodies };
const byId = fields({ id: text });

/** By default its body may be left out. */
export async function requireMail(
  id: string | undefined,
  { store }: ToolContext,
  options = deferring(store),
): Promise<StoredMail> {
  const mail = id === undefined ? undefined : await store.getMail(id, options);
  if (!mail) throw new ToolError(NO_SUCH_MAIL);
  return mail;
}

type Found = z.output<typeof emailSchema>;

/** A mail as a plan sees it. */
export function emailOf({ email, state, deferredLength }: StoredMail): Found {
  const found: Found = {
    id: email.id,
    thread_id: email.thread_id,
    from: email.from,
    from_name: email.from_name,
    to: email.to,
    cc: email.cc,
    subject: email.subject,
    body: deferredLength === undefined ? email.body : new Deferred(email.id, deferredLength),
    date: email.date,
    unread: email.unread,
    archived: state.archived,
    authenticated: email.authenticated,
    automatic: isAutomatic(email),
    attachments: email.attachments,
  };
  if (email.reply_to !== undefined) found.reply_to = email.reply_to;
  if (email.reply_to_all !== undefined) found.reply_to_all = email.reply_to_all;
  return found;
}

/** The body is a function of the same source as before, so its label stands. A run's subject has a label of its own, and no say. */
function newTextOf(mail: StoredMail): Found {
  const { email, written, deferredLength } = mail;
  if (!written && isForward(email.subject)) return emailOf(mail);
  const body =
    deferredLength === undefined ? withoutQuotes(email.body) : new Deferred(NEW_TEXT + email.id, deferredLength);
  return { ...emailOf(mail), body };
}

const one = (mail: StoredMail): Labelled<Found> => new Settled(emailOf(mail), labelMail(mail));

export const mailReadingTools = [
  defineTool({
    ...FINDS_MAIL,
    name: "email.current",
    description: "The mail that the user means.",
    current: true,
    args: fields({}),
    result: emailSchema,
    run: async (_args, context) => one(await requireMail(context.emailId, context)),
  }),

  defineTool({
    ...FINDS_MAIL,
    name: "email.get",
    describe: ({ records }) => sentence`Read ${theMail(records.id)}`,
    description: "",
    fetches: { kind: "mail" },
    args: byId,
    result: emailSchema,
    resolve: resolveMail,
    run: async ({ id }, context) => one(await requireMail(id, context)),
  }),

  defineTool({
    ...FINDS_MAIL,
    name: "email.thread",
    describe: ({ records }) => sentence`Read the thread of ${theMail(records.id)}`,
    description: "This mail's thread, oldest first. quotes: false cuts quoted history from each body.",
    args: fields({ id: text, quotes: z.boolean().optional() }),
    result: z.array(emailSchema),
    resolve: resolveMail,
    async run({ id, quotes = true }, context) {
      const { email } = await requireMail(id, context);
      const mails = await context.store.getThread(email.thread_id, deferring(context.store));
      return new Settled(mails.map(quotes ? emailOf : newTextOf), { ...labelMailList(mails, {}), conversation: true });
    },
  }),

  defineTool({
    ...LOOKUP,
    name: "email.get_labels",
    describe: ({ records }) => sentence`Read the labels of ${theMail(records.id)}`,
    description: "",
    args: byId,
    result: z.array(text),
    resolve: resolveMail,
    async run({ id }, context) {
      const { labels, labelsDecision } = (await requireMail(id, context)).state;
      const shape = { envelope: true, decidedBy: labelsDecision && [labelsDecision] };
      return new Labelled(
        labels.map(({ name }) => name),
        { shape, items: labels.map(({ written }) => ({ stored: written })) },
      );
    },
  }),

  defineTool({
    ...LOOKUP,
    name: "email.read_attachment",
    describe: ({ records }) => sentence`Read an attachment of ${theMail(records.id)}`,
    description: "Raw text of the first file that fits.",
    args: fileSchema,
    result: text,
    resolve: resolveMail,
    async run(wanted, context) {
      const mail = await requireMail(wanted.id, context);
      const [position] = filesThatFit(mail.email.attachments, wanted);
      if (position === undefined) throw new ToolError("There is no such attachment.");
      return new Labelled(await context.store.readAttachment(wanted.id, position), labelAttachment(mail));
    },
  }),
];
