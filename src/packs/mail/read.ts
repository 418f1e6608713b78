/** The tools that read mail. */
import { z } from "zod";
import { normaliseAddress } from "../../../policies/index.ts";
import {
  Deferred,
  defineTool,
  Labelled,
  parseDate,
  Settled,
  sentence,
  type ToolContext,
  ToolError,
} from "../../tools/index.ts";
import { fields, LONGEST_FILTER, requireShort, text } from "../arguments.ts";
import { labelAttachment, labelMail, labelMailList, NO_SUCH_MAIL, RAW_FIELDS, resolveMail } from "./labels.ts";
import { emailSchema } from "./schemas.ts";
import { isAutomatic } from "./senders.ts";
import { deferring, type MailFilter, type StoredMail } from "./store.ts";
import { previewMail, theMail } from "./wording.ts";

const LOOKUP = {
  effect: "read",
  audience: "nobody",
  lookup: true,
  rawFields: RAW_FIELDS,
  preview: previewMail,
} as const;
export const FINDS_MAIL = {
  ...LOOKUP,
  load: async (ids: readonly string[], { store }: ToolContext) => (await store.readBodies?.(ids)) ?? [],
};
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

const one = (mail: StoredMail): Labelled<Found> => new Settled(emailOf(mail), labelMail(mail));

const many = (mails: StoredMail[], filter: MailFilter): Labelled<Found[]> =>
  new Settled(mails.map(emailOf), labelMailList(mails, filter));

/** A day or a time without a zone is local to the user. */
function instant(given: string | undefined, field: string, { user }: ToolContext): string | undefined {
  if (given === undefined) return undefined;
  const time = parseDate(/^\d{4}-\d\d-\d\d$/.test(given) ? `${given}T00:00` : given.slice(0, 100), user.timeZone);
  const year = new Date(time).getUTCFullYear();
  if (!(year >= 1 && year <= 9999)) throw new ToolError(`'${field}' is not a date.`);
  return new Date(time).toISOString();
}

const party = (given: string | undefined): string | undefined =>
  given === undefined ? undefined : normaliseAddress(given);
const count = z.int().min(0).optional();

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
    description: "This mail's thread, oldest first.",
    args: byId,
    result: z.array(emailSchema),
    resolve: resolveMail,
    async run({ id }, context) {
      const { email } = await requireMail(id, context);
      const { value, labels } = many(await context.store.getThread(email.thread_id, deferring(context.store)), {});
      return new Settled(value, { ...labels, conversation: true });
    },
  }),

  defineTool({
    ...FINDS_MAIL,
    name: "email.search",
    describe: () => sentence`Search the mail`,
    description:
      "Newest first, sent mail included. All words of query must occur; from and to take an address or a domain.",
    args: fields({
      query: text.optional(),
      from: text.optional(),
      to: text.optional(),
      label: text.optional(),
      unread: z.boolean().optional(),
      since: text.optional(),
      before: text.optional(),
      limit: count,
      offset: count,
    }),
    result: z.array(emailSchema),
    async run(args, context) {
      requireShort(args, LONGEST_FILTER);
      const [since, before] = [instant(args.since, "since", context), instant(args.before, "before", context)];
      const filter = { ...args, from: party(args.from), to: party(args.to), since, before };
      return many(await context.store.searchMail(filter, deferring(context.store)), filter);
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
    description: "Raw text. Give its index in attachments, or a literal filename.",
    args: fields({ id: text, index: count, filename: text.optional() }),
    result: text,
    resolve: resolveMail,
    async run({ id, index, filename }, context) {
      const mail = await requireMail(id, context);
      const { attachments } = mail.email;
      const position = attachments.findIndex(
        (each, at) => (index ?? at) === at && (filename ?? each.filename) === each.filename,
      );
      if (index === undefined && filename === undefined) throw new ToolError("Give an index or a filename.");
      if (position < 0) throw new ToolError("There is no such attachment.");
      return new Labelled(await context.store.readAttachment(id, position), labelAttachment(mail));
    },
  }),
];
