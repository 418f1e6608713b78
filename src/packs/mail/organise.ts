/** The tools that label, archive and mark mail. Each stores what decided the change beside it. */

import type { CallContext, StoredLabel } from "../../tools/index.ts";
import { defineTool, joinStored, sentence } from "../../tools/index.ts";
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

const byId = fields({ id: text });
const withLabel = fields({ id: text, label: text.min(1).max(200) });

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
    // No tool shows whether a mail is archived, so there is no label to keep.
    run: ({ id }, context) => update(id, context, () => ({ archived: true })),
  }),

  defineTool({
    ...ORGANISES,
    name: "email.mark_read",
    describe: ({ records }) => sentence`Mark ${theMail(records.id)} as read`,
    args: byId,
    run: ({ id }, context) =>
      update(id, context, (state) => ({ unread: false, flagsDecision: decidedAgain(state.flagsDecision, context) })),
  }),
];
