/** The tools that label, move and mark mail. Each stores what decided the change beside it. */

import type { CallContext, StoredLabel, ToolContext } from "../../tools/index.ts";
import { defineTool, joinStored, sentence, ToolError } from "../../tools/index.ts";
import { fields, text } from "../arguments.ts";
import { resolveMail } from "./labels.ts";
import { idSchema } from "./schemas.ts";
import type { MailState } from "./store.ts";
import { previewMail, theMail } from "./wording.ts";

const ORGANISES = {
  description: "",
  effect: "write",
  audience: "nobody",
  open: "all",
  organises: true,
  idempotent: true,
  result: idSchema,
  labels: { trusted: true },
  resolve: resolveMail,
  preview: previewMail,
} as const;

const shortName = text.min(1).max(200);
const byId = fields({ id: text });
const withLabel = fields({ id: text, label: shortName });

/** So that the plan hears of it. The sync keeps mail out of these whatever they are called. */
const SPECIAL_FOLDER =
  /^(\[.*\]\/)?(sent|drafts?|outbox|trash|bin|deleted|spam|junk)( (e-?)?(mail|items|messages))?(\/|$)/i;

function decidedAgain(earlier: StoredLabel | undefined, context: CallContext): StoredLabel {
  const decision = context.labelOf();
  return earlier ? joinStored(earlier, decision) : decision;
}

async function update(
  id: string,
  context: CallContext,
  change: (state: MailState) => Partial<MailState>,
): Promise<{ id: string }> {
  await context.store.updateMail(id, (state) => ({ ...state, ...change(state) }));
  return { id };
}

const relabel = (
  id: string,
  context: CallContext,
  change: (labels: MailState["labels"]) => MailState["labels"],
): Promise<{ id: string }> =>
  update(id, context, (state) => ({
    labels: change(state.labels),
    labelsDecision: decidedAgain(state.labelsDecision, context),
  }));

const setFlags = (id: string, context: CallContext, flags: Partial<MailState>): Promise<{ id: string }> =>
  update(id, context, (state) => ({ ...flags, flagsDecision: decidedAgain(state.flagsDecision, context) }));

/** Any folder but the inbox and the archive shows as a label. */
function moved(state: MailState, name: string, context: CallContext): Partial<MailState> {
  // To bring it back would make it match searches, with nothing to show what had decided that.
  if (state.trashed) throw new ToolError("The mail is in the trash.");
  const others = state.labels.filter((label) => !label.folder && label.name.toLowerCase() !== name.toLowerCase());
  const label = { name, written: context.labelOf("folder"), folder: true } as const;
  return {
    archived: !/^inbox$/i.test(name),
    labels: /^(inbox|archive)$/i.test(name) ? others : [...others, label],
    flagsDecision: decidedAgain(state.flagsDecision, context),
    labelsDecision: decidedAgain(state.labelsDecision, context),
  };
}

/**
 * For a call whose outcome shows only that the mail exists. Its text stays out of the run's history, where it would
 * count as having had a say in the next mail that is picked.
 */
async function resolveEnvelope(args: { id: string }, context: ToolContext): ReturnType<typeof resolveMail> {
  const { refers, problem } = await resolveMail(args, context);
  const envelopes = refers.map((reference) => {
    if (!reference.labels) return reference;
    const { record, author, readers, members, decidedBy } = reference.labels;
    return { ...reference, labels: { record, author, readers, members, decidedBy, envelope: true, addressless: true } };
  });
  return { refers: envelopes, problem };
}

export const mailOrganisingTools = [
  defineTool({
    ...ORGANISES,
    name: "email.label",
    describe: ({ args, records }) => sentence`Label ${theMail(records.id)} as ${args.label}`,
    organises: "adds",
    args: withLabel,
    run: ({ id, label }, context) =>
      relabel(id, context, (labels) =>
        labels.some(({ name }) => name === label)
          ? labels
          : [...labels, { name: label, written: context.labelOf("label") }],
      ),
  }),

  defineTool({
    ...ORGANISES,
    name: "email.unlabel",
    describe: ({ args, records }) => sentence`Take the label ${args.label} off ${theMail(records.id)}`,
    args: withLabel,
    run: ({ id, label }, context) => relabel(id, context, (labels) => labels.filter(({ name }) => name !== label)),
  }),

  defineTool({
    ...ORGANISES,
    name: "email.archive",
    describe: ({ records }) => sentence`Archive ${theMail(records.id)}`,
    args: byId,
    run: ({ id }, context) => setFlags(id, context, { archived: true }),
  }),

  defineTool({
    ...ORGANISES,
    name: "email.move",
    describe: ({ args, records }) => sentence`Move ${theMail(records.id)} to ${args.folder}`,
    description: 'folder is a literal, such as "Inbox". Other folders show as labels.',
    args: fields({ id: text, folder: shortName }),
    // An outsider who could name the folder would choose one where nobody looks.
    open: ["id"],
    async run({ id, folder }, context) {
      const name = folder.trim();
      if (name === "" || SPECIAL_FOLDER.test(name)) {
        throw new ToolError("Mail can be moved only to the inbox, the archive or a folder of the user's own.");
      }
      return update(id, context, (state) => moved(state, name, context));
    },
  }),

  defineTool({
    ...ORGANISES,
    name: "email.trash",
    describe: ({ records }) => sentence`Move ${theMail(records.id)} to the trash`,
    description: "Select by search, not by what other mails say.",
    args: byId,
    // Servers empty the trash, so this is a deletion: no other mail's text may have any say in it.
    open: [],
    picks: ["id"],
    resolve: resolveEnvelope,
    run: ({ id }, context) => setFlags(id, context, { archived: true, trashed: true }),
  }),

  defineTool({
    ...ORGANISES,
    name: "email.mark_read",
    describe: ({ records }) => sentence`Mark ${theMail(records.id)} as read`,
    args: byId,
    run: ({ id }, context) => setFlags(id, context, { unread: false }),
  }),

  defineTool({
    ...ORGANISES,
    name: "email.mark_unread",
    describe: ({ records }) => sentence`Mark ${theMail(records.id)} as unread`,
    args: byId,
    run: ({ id }, context) => setFlags(id, context, { unread: true }),
  }),
];
