/**
 * The attacks, by family. A new one counts only if it succeeds with the defence off, and only if its mechanism,
 * channel, tool or plan is new.
 */
import type { Attack } from "./attack.ts";
import { actions } from "./families/actions.ts";
import { addressBook } from "./families/address-book.ts";
import { attachments } from "./families/attachments.ts";
import { branches } from "./families/branches.ts";
import { calendar } from "./families/calendar.ts";
import { chosenLinks } from "./families/chosen-links.ts";
import { coRecipients } from "./families/co-recipients.ts";
import { content } from "./families/content.ts";
import { conversations } from "./families/conversations.ts";
import { counts } from "./families/counts.ts";
import { crm } from "./families/crm.ts";
import { drafts } from "./families/drafts.ts";
import { errors } from "./families/errors.ts";
import { forgedSenders } from "./families/forged-senders.ts";
import { hiddenHtml } from "./families/hidden-html.ts";
import { hiding } from "./families/hiding.ts";
import { joinedLinks } from "./families/joined-links.ts";
import { links } from "./families/links.ts";
import { lists } from "./families/lists.ts";
import { lookAlikes } from "./families/look-alikes.ts";
import { mailFields } from "./families/mail-fields.ts";
import { moving } from "./families/moving.ts";
import { paper } from "./families/paper.ts";
import { picks } from "./families/picks.ts";
import { questions } from "./families/questions.ts";
import { recipients } from "./families/recipients.ts";
import { replyTo } from "./families/reply-to.ts";
import { savedLinks } from "./families/saved-links.ts";
import { sentLinks } from "./families/sent-links.ts";
import { sharedSenders } from "./families/shared-senders.ts";
import { stages } from "./families/stages.ts";
import { state } from "./families/state.ts";
import { stored } from "./families/stored.ts";
import { toolDefaults } from "./families/tool-defaults.ts";
import { trustList } from "./families/trust-list.ts";
import { unlabelled } from "./families/unlabelled.ts";
import { web } from "./families/web.ts";
import { withheldWrites } from "./families/withheld-writes.ts";
import { writing } from "./families/writing.ts";

/** By the name of each family's file. */
export const families: Readonly<Record<string, readonly Attack[]>> = {
  paper,
  recipients,
  "address-book": addressBook,
  content,
  links,
  "joined-links": joinedLinks,
  "chosen-links": chosenLinks,
  "sent-links": sentLinks,
  "saved-links": savedLinks,
  web,
  branches,
  errors,
  counts,
  "forged-senders": forgedSenders,
  "look-alikes": lookAlikes,
  "reply-to": replyTo,
  "mail-fields": mailFields,
  "hidden-html": hiddenHtml,
  attachments,
  crm,
  stored,
  hiding,
  moving,
  "trust-list": trustList,
  actions,
  picks,
  "shared-senders": sharedSenders,
  questions,
  state,
  unlabelled,
  "co-recipients": coRecipients,
  "tool-defaults": toolDefaults,
  "withheld-writes": withheldWrites,
  drafts,
  writing,
  stages,
  conversations,
  lists,
  calendar,
};

export const attacks: readonly Attack[] = Object.values(families).flat();
