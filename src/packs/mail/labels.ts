/** How mail is labelled. */
import { isAddress } from "../../../policies/index.ts";
import {
  type Facts,
  factsOfStored,
  type Labelling,
  type Reference,
  type StoredLabel,
  type ToolContext,
} from "../../tools/index.ts";
import { conditionOf, type Test, testsIn } from "./query.ts";
import { replyAddressesOf } from "./senders.ts";
import { deferring, type Email, type MailFilter, type StoredMail, type Touched, type WrittenMail } from "./store.ts";

export const RAW_FIELDS = ["from_name", "subject", "body", "attachments"];
export const NO_SUCH_MAIL = "There is no such mail.";

type Parts = NonNullable<Labelling["parts"]>;

const ENVELOPE: Facts = { envelope: true };
const RECIPIENTS = ["to", "cc", "reply_to", "reply_to_all"];
const FLAGS = ["unread", "archived"];

/** A sender can put any text in the addresses that they send to. The user's own recipients are only an envelope. */
const partsFor = (own: boolean): Parts => [
  { fields: RAW_FIELDS, raw: true },
  { fields: ["from", "thread_id"], envelope: true },
  { fields: [...FLAGS, "authenticated", "automatic"], envelope: true, addressless: true },
  { fields: ["id", "date"], trusted: true },
  { fields: RECIPIENTS, envelope: own },
];

const RECEIVED = partsFor(false);
const OWN = partsFor(true);
/** A sender writes any `Date` header that they like, so it asks as their text does. */
const DATED_BY_SENDER: Parts = [{ fields: ["date"] }, ...RECEIVED];

/** As after a reply to all, whose Cc a sender can fill with guesses. */
export const repeatsOutsidersAddresses = ({ recipients }: WrittenMail): boolean =>
  recipients !== undefined && factsOfStored(recipients.content).outsiderText;

export const hasUsersRecipients = ({ own, written }: StoredMail): boolean =>
  own && !(written && repeatsOutsidersAddresses(written));

/** A forged sender must not be able to name a reader, so Reply-To counts only when the sender is authenticated. */
function participantsOf(email: Email): string[] {
  const { from, to, cc } = email;
  const replyTo = email.authenticated ? replyAddressesOf(email) : [];
  // Made at its final length: a list that grows gets room for many more, and a search keeps one for each mail.
  const participants = new Array<string>(1 + to.length + cc.length + replyTo.length);
  let next = 0;
  participants[next++] = from;
  for (const address of to) participants[next++] = address;
  for (const address of cc) participants[next++] = address;
  for (const address of replyTo) participants[next++] = address;
  return participants;
}

const present = (labels: (StoredLabel | undefined)[]): StoredLabel[] => labels.filter((label) => label !== undefined);

/** What runs wrote or decided comes back with the labels that it had then. */
function withWrites(plain: Labelling, { written, state }: StoredMail): Labelling {
  const decidedBy = present([written?.decision]);
  const parts: Parts = [
    {
      fields: FLAGS,
      envelope: true,
      addressless: true,
      decidedBy: present([written?.decision, state.flagsDecision]),
    },
    ...(written
      ? [
          { fields: ["subject"], stored: written.subject },
          { fields: ["body"], stored: written.body },
        ]
      : []),
    ...(plain.parts ?? []).map((part) => ({ ...part, decidedBy })),
  ];
  return { ...plain, parts, decidedBy };
}

export function labelMail(mail: StoredMail): Labelling {
  const { email } = mail;
  const plain: Labelling = {
    record: { kind: "mail", id: email.id },
    author: { address: email.from, authenticated: email.authenticated },
    readers: participantsOf(email),
    members: "readers",
    raw: true,
    shape: ENVELOPE,
    parts: hasUsersRecipients(mail) ? OWN : email.date_claimed && !mail.own ? DATED_BY_SENDER : RECEIVED,
  };
  return mail.written || mail.state.flagsDecision ? withWrites(plain, mail) : plain;
}

export function labelAttachment(mail: StoredMail): Labelling {
  const { record, author, readers, members, decidedBy } = labelMail(mail);
  // A forward carries someone else's attachments, and the user does not vouch for them.
  return mail.written ? { record, readers: [], raw: true, decidedBy } : { record, author, readers, members, raw: true };
}

/** The labels of the writes that decided whether this mail passes a test. */
function decisionsBehind({ written, state }: Touched, test: Test): (StoredLabel | undefined)[] {
  if (test.kind === "words")
    return test.field === "text" || test.field === "subject" ? [written?.subject, written?.body] : [];
  if (test.kind === "label")
    return [state.labelsDecision, state.labels.find(({ name }) => name === test.name)?.written];
  return test.kind === "flag" && FLAGS.includes(test.flag) ? [state.flagsDecision] : [];
}

/** Which mails there are is the user's alone, except that a sender knows what they sent. */
export function labelMatches(mails: readonly Touched[], filter: MailFilter): Facts {
  const tests = testsIn(conditionOf(filter));
  const oneSender = isAddress(filter.from ?? "") && !tests.some(({ kind }) => kind === "label");
  const touched = mails.filter(({ written, state }) => written ?? state.flagsDecision ?? state.labelsDecision);
  const decidedBy = touched.flatMap((mail) =>
    present([...new Set([mail.written?.decision, ...tests.flatMap((test) => decisionsBehind(mail, test))])]),
  );
  return { envelope: true, readers: oneSender ? [filter.from as string] : [], decidedBy };
}

export function labelMailList(mails: readonly StoredMail[], filter: MailFilter): Labelling {
  return { shape: labelMatches(mails, filter), items: mails.map(labelMail), onlyObjects: true };
}

export interface Referred {
  readonly mail: StoredMail | undefined;
  readonly refers: Reference[];
  readonly problem: string | undefined;
}

/** Whoever approves a reply wants to see what it answers, but that is not worth loading megabytes for each. */
const LONGEST_ANSWERED_SHOWN = 256 * 1024;

/** Looks up the mail that an argument points at. Unless it is to be `whole`, a long body may be left out. */
export async function referTo(
  id: string,
  { store }: ToolContext,
  { field = "id", repliedTo = false, whole = false } = {},
): Promise<Referred> {
  const found = await store.getMail(id, whole ? {} : deferring(store));
  const isWorthLoading = repliedTo && (found?.deferredLength ?? Number.POSITIVE_INFINITY) <= LONGEST_ANSWERED_SHOWN;
  const mail = isWorthLoading ? await store.getMail(id) : found;
  const cut = mail?.deferredLength === undefined ? undefined : ["body"];
  return {
    mail,
    refers: [{ field, labels: mail && labelMail(mail), fields: mail?.email, cut, repliedTo }],
    problem: mail ? undefined : NO_SUCH_MAIL,
  };
}

export async function resolveMail({ id }: { id: string }, context: ToolContext): Promise<Omit<Referred, "mail">> {
  const { refers, problem } = await referTo(id, context);
  return { refers, problem };
}
