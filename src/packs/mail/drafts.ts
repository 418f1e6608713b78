/**
 * Drafts. A draft is a send that has been put off: it keeps its arguments with their labels, and changing or sending it
 * hands them back to the policy as the arguments of that call. So what only left a note on the draft blocks its sending,
 * and the tool sends what was judged, whatever has become of the draft since.
 */
import { z } from "zod";
import { normaliseAddress } from "../../../policies/index.ts";
import {
  type CallContext,
  type DescribedCall,
  defineTool,
  Labelled,
  type Labelling,
  type Resolution,
  type Sentence,
  type StoredArguments,
  sentence,
  type ToolContext,
  ToolError,
} from "../../tools/index.ts";
import { fields, text } from "../arguments.ts";
import { fileSchema } from "./attach.ts";
import { repeatsOutsidersAddresses } from "./labels.ts";
import { type Letter, report, resolveLetter, SENDS, send, WRITES_MAIL, writeLetter } from "./letter.ts";
import { isParty, partyOf } from "./parties.ts";
import { addresses, idSchema } from "./schemas.ts";
import type { Draft } from "./store.ts";
import { previewMail, theMail, withFile } from "./wording.ts";

const NO_SUCH_DRAFT = "There is no such draft.";
const NO_DRAFTS = "This mailbox cannot read drafts.";

const LETTER = {
  to: addresses.optional(),
  cc: addresses.optional(),
  subject: text.optional(),
  body: text.optional(),
  reply_to_id: text.optional(),
  all: z.boolean().optional(),
  attach: fileSchema.optional(),
};

const byId = fields({ id: text });
const wholeDraft = fields({ id: text, ...LETTER });
type Fields = Omit<z.output<typeof wholeDraft>, "id">;

const asLetter = ({ reply_to_id: id, ...letter }: Fields): Letter =>
  id === undefined ? letter : { ...letter, answers: { id, field: "reply_to_id" } };

const draftSchema = z
  .object({
    id: text,
    to: z.array(text),
    cc: z.array(text),
    subject: text,
    body: text,
    date: text,
    filename: text.optional(),
  })
  .meta({ title: "Draft" });

function shown({ id, to, cc, subject, body, date, attaches }: Draft): z.output<typeof draftSchema> {
  return { id, to: [...to], cc: [...cc], subject, body, date, ...(attaches && { filename: attaches.file.filename }) };
}

const wereAllNamed = ({ to, cc, arguments: kept }: Draft): boolean => {
  const named = [kept?.to, kept?.cc]
    .flatMap((field) => field?.named ?? [])
    .map((each) => normaliseAddress(String(each)));
  return [...to, ...cc].every((address) => named.includes(address));
};

/** Its recipients have not seen it. They may read its id, and of its texts what they could before it was saved. */
function labelDraft(draft: Draft): Labelling {
  const { id, to, cc, written } = draft;
  const [readers, decidedBy] = [[...to, ...cc], [written.decision]];
  return {
    record: { kind: "draft", id },
    raw: true,
    decidedBy,
    shape: { trusted: true, decidedBy },
    parts: [
      { fields: ["subject"], stored: written.subject, readers },
      { fields: ["body"], stored: written.body, readers },
      { fields: ["id"], trusted: true, readers, decidedBy },
      { fields: ["date"], trusted: true, decidedBy },
      { fields: ["to", "cc"], trusted: wereAllNamed(draft), envelope: !repeatsOutsidersAddresses(written), decidedBy },
    ],
  };
}

async function findDrafts({ store }: ToolContext, id?: string): Promise<Draft[]> {
  if (!store.findDrafts) throw new ToolError(NO_DRAFTS);
  return store.findDrafts(id);
}

/** A draft from before arguments were kept has only the labels of its texts, and of all that decided it. */
function argumentsOf({ arguments: kept, to, subject, body, repliesTo, written }: Draft): StoredArguments {
  if (kept) return kept;
  const decided = { label: { ...written.decision, content: written.decision.choice }, named: [] };
  return {
    to: { ...decided, value: [...to] },
    body: { value: body, label: written.body, named: [] },
    ...(repliesTo !== undefined && { reply_to_id: { ...decided, value: repliesTo } }),
    ...(!(repliesTo && subject.startsWith("Re:")) && {
      subject: { value: subject, label: written.subject, named: [] },
    }),
  };
}

/** L10. Even the plan's own words in a draft were for its recipients, and are not for whoever is added later. */
function forRecipientsOnly(draft: Draft): StoredArguments {
  const recipients = new Set([...draft.to, ...draft.cc]);
  const narrowed = { ...argumentsOf(draft) };
  for (const field of ["subject", "body"]) {
    const stored = narrowed[field];
    if (!stored) continue;
    const { content, choice } = stored.label;
    const readers =
      content.readers === "public" ? [...recipients].sort() : content.readers.filter((one) => recipients.has(one));
    narrowed[field] = { ...stored, label: { content: { ...content, readers }, choice } };
  }
  return narrowed;
}

/** The draft itself is only a pointer here, with what decided it. Its content is in the arguments that it restores. */
async function resolveDraft(id: string, context: ToolContext): Promise<Resolution & { draft?: Draft }> {
  const [draft] = await findDrafts(context, id);
  if (!draft) return { refers: [{ field: "id" }], problem: NO_SUCH_DRAFT };
  const { to, cc, subject, date, written } = draft;
  const labels = {
    record: { kind: "draft", id },
    trusted: true,
    readers: [...to, ...cc],
    decidedBy: [written.decision],
  };
  return { draft, refers: [{ field: "id", labels, fields: { subject, date, attachments: [] }, holdsLinks: false }] };
}

const resolvePointer = ({ id }: { id: string }, context: ToolContext): Promise<Resolution> =>
  resolveDraft(id, context).then(({ refers, problem }) => ({ refers, problem }));

async function resolveAgain(
  { id, ...changes }: z.output<typeof wholeDraft>,
  context: ToolContext,
  isDraft: boolean,
): Promise<Resolution> {
  const { draft, ...pointer } = await resolveDraft(id, context);
  if (!draft) return pointer;
  const isReaddressed = [changes.to, changes.cc, changes.all, changes.reply_to_id].some((each) => each !== undefined);
  const stored = isReaddressed ? forRecipientsOnly(draft) : argumentsOf(draft);
  const values = Object.fromEntries(Object.entries(stored).map(([field, { value }]) => [field, value]));
  const letter = asLetter(wholeDraft.parse({ id, ...values, ...changes }));
  const { refers = [], ...resolution } = await resolveLetter(letter, context, { isDraft });
  return {
    ...resolution,
    refers: [...(pointer.refers ?? []), ...refers],
    restores: { field: "id", arguments: stored },
  };
}

async function save(args: Fields, context: CallContext, draftId?: string): Promise<Labelled<{ id: string }>> {
  const mail = await writeLetter(asLetter(args), context);
  const saved = await context.store.saveDraft({
    ...mail,
    draftId,
    arguments: context.storeArguments(...Object.keys(LETTER)),
  });
  return new Labelled(report(saved, context), { trusted: true, readers: [...mail.to, ...mail.cc] });
}

function theDraft({ args, recipients, records }: DescribedCall<Fields>): Sentence {
  const forWhom = recipients.length > 0 ? sentence`for ${recipients}` : sentence`with no recipient yet`;
  const about =
    args.reply_to_id === undefined
      ? sentence`of ${theMail({ title: args.subject })} ${forWhom}`
      : sentence`${forWhom}, in reply to ${theMail(records.reply_to_id)}`;
  return sentence`${about}${withFile(records.attach)}`;
}

const ADDRESSED = { audience: { fields: ["to", "cc"] } } as const;
const READS = { effect: "read", audience: "nobody", lookup: true, rawFields: ["filename"], description: "" } as const;

export const draftWritingTool = defineTool({
  ...WRITES_MAIL,
  ...ADDRESSED,
  name: "email.create_draft",
  description: "With reply_to_id, to and subject default as for a reply.",
  args: fields({ ...LETTER, body: text }),
  draft: true,
  describe: (call) => sentence`Save a draft ${theDraft(call)}`,
  resolve: (args, context) => resolveLetter(asLetter(args), context, { isDraft: true }),
  run: (args, context) => save(args, context),
});

export const draftTools = [
  defineTool({
    ...READS,
    name: "email.drafts",
    description: "Newest first.",
    describe: () => sentence`List the drafts`,
    args: fields({ to: text.optional() }),
    result: z.array(draftSchema),
    async run(args, context) {
      const party = args.to === undefined ? undefined : partyOf(normaliseAddress(args.to));
      const drafts = (await findDrafts(context)).filter(
        ({ to, cc }) => party === undefined || [...to, ...cc].some((address) => isParty(address, party)),
      );
      const shape = { envelope: true, decidedBy: drafts.map(({ written }) => written.decision) };
      return new Labelled(drafts.map(shown), { shape, items: drafts.map(labelDraft), onlyObjects: true });
    },
  }),

  defineTool({
    ...READS,
    name: "email.get_draft",
    describe: ({ records }) => sentence`Read the draft of ${theMail(records.id)}`,
    fetches: { kind: "draft" },
    args: byId,
    result: draftSchema,
    preview: previewMail,
    resolve: resolvePointer,
    async run({ id }, context) {
      const [draft] = await findDrafts(context, id);
      if (!draft) throw new ToolError(NO_SUCH_DRAFT);
      return new Labelled(shown(draft), labelDraft(draft));
    },
  }),

  defineTool({
    ...WRITES_MAIL,
    ...ADDRESSED,
    name: "email.update_draft",
    description: "Keeps what is left out.",
    args: wholeDraft,
    draft: true,
    organises: "adds",
    describe: (call) => sentence`Change the draft ${theDraft(call)}`,
    resolve: (args, context) => resolveAgain(args, context, true),
    run: (args, context) => save(args, context, args.id),
  }),

  defineTool({
    ...SENDS,
    ...ADDRESSED,
    name: "email.send_draft",
    description: "",
    // The tool is called with the whole draft. The planner need not pay to read of that.
    args: wholeDraft.meta({ properties: { id: { type: "string" } } }),
    // The user may never have meant it to go, and an outsider who puts its recipient in Cc gets past P5.
    organises: "adds",
    describe: (call) => sentence`Send the draft ${theDraft(call)}`,
    resolve: (args, context) => resolveAgain(args, context, false),
    run: async (args, context) => send({ ...(await writeLetter(asLetter(args), context)), draftId: args.id }, context),
  }),

  defineTool({
    name: "email.delete_draft",
    description: "",
    args: byId,
    result: idSchema,
    audience: "nobody",
    open: "all",
    organises: true,
    idempotent: true,
    labels: { trusted: true },
    preview: previewMail,
    describe: ({ records }) => sentence`Delete the draft of ${theMail(records.id)}`,
    resolve: resolvePointer,
    async run({ id }, { store }) {
      if (!store.deleteDraft) throw new ToolError(NO_DRAFTS);
      await store.deleteDraft(id);
      return { id };
    },
  }),
];
