/** P3 to P9. The user can approve a call that any of them blocks. Reasons cite fields, and never values. */
import { type Author, join, type Label, PLAN, recordsIn, type Sources } from "../interpreter/index.ts";
import { domainOf, isAddress, normaliseAddress } from "./addresses.ts";
import { adviceOnLabels, adviceOnMembers } from "./advice.ts";
import type { Argument, Call, Recipient, ReferredRecord } from "./call.ts";
import { type Policy, rule } from "./compose.ts";
import { isVouchedFor } from "./naming.ts";
import { organisationOf } from "./providers.ts";
import { canRead } from "./reading.ts";
import { batchWithRepeats, repeatsEarlierWrite } from "./repeats.ts";
import { specifiedReason } from "./specified.ts";
import { allow, block, note, type Verdict } from "./verdict.ts";

const askUser = (reason: string): Verdict => block(reason, { approvable: true });

/** P6. Whether anyone at all could be shown this call. */
const isFitForPublic = (call: Call): boolean =>
  call.everything.public && call.arguments.every(({ content }) => content.trusted);

export const knownRecipients: Policy = rule("P3", (call) => {
  const { recipients, declares } = call;
  const mayBeFetched = ({ isOrigin }: Recipient): boolean => isOrigin && (call.followsLink || isFitForPublic(call));
  const unnamed = recipients.filter((person) => !person.isUser && !person.named && !mayBeFetched(person));
  const stranger = unnamed.find((person) => declares.grants || !(person.participant || person.colleagueOf.length > 0));
  if (!stranger) return allow();
  if (stranger.isOrigin)
    return askUser(
      `The URL in '${stranger.field}' was not named by the user, and the call does not just follow one record's link to its own site.`,
    );
  const who = `A recipient in '${stranger.field}' was not named by the user`;
  if (declares.grants) return askUser(`${who}, and the call grants money or access.`);
  return askUser(
    specifiedReason(stranger) ?? `${who}, and takes no part in what the call is about.${adviceOnMembers(stranger)}`,
  );
});

/** An unnamed recipient who would see the address of another, and so learn who else has written. */
function seesOtherAddresses({ recipients }: Call): Recipient | undefined {
  const unnamed = recipients.filter((person) => !person.named && !person.isUser);
  const shown = unnamed.filter((person) => !person.hidden);
  const all = shown.reduce((sources, { content }) => join(sources, content), PLAN);
  const isClosedTo = (person: Recipient, other: Recipient): boolean =>
    other.principal !== person.principal && !canRead(person, other.content);
  return unnamed.find((person) => !canRead(person, all) && shown.some((other) => isClosedTo(person, other)));
}

export const recipientsCanRead: Policy = rule("P4", (call) => {
  // The user reads a draft before it goes, and sees all of its content.
  const refuse = call.draft ? note : askUser;
  const isReleasedTo = ({ named, isOrigin }: Recipient): boolean => named && !isOrigin;
  const outsider = call.recipients.find((person) => !isReleasedTo(person) && !canRead(person, call.content));
  if (outsider)
    return refuse(
      `A recipient in '${outsider.field}' may not read what the call sends.${adviceOnLabels(call.content)}`,
    );
  // Any address at a colleague's domain may reach its owner, and so does whatever was put into it.
  // A member's is no better, since a sender can put each guess at a secret in Cc.
  const madeUp = call.recipients.find(
    (person) =>
      !person.named && (person.participant || person.colleagueOf.length > 0) && !canRead(person, person.content),
  );
  if (madeUp) return refuse(`An address in '${madeUp.field}' is made from data that its owner may not read.`);
  const onlooker = seesOtherAddresses(call);
  return onlooker ? refuse(`A recipient in '${onlooker.field}' would see addresses that they may not read.`) : allow();
});

/** Whoever wrote a link hears when it is opened, and so which of their records was sent, whomever it was sent to. */
function noSteeredLinks({ recipients, refers, everything, followsLink }: Call): Verdict {
  // Two strangers can write on one site, so it is not enough that the origin may read both of their pages.
  if (followsLink && everything.looselySteered)
    return askUser("An outsider's question about another record had a say in which link is followed.");
  const sent = recipients.length > 0 && refers.find(({ holdsLinks, content }) => holdsLinks && !content.trusted);
  return sent && everything.answersOutsider
    ? askUser(`The record in '${sent.field}' may hold a link, and an outsider's question decided that it is sent.`)
    : allow();
}

export const noSteeredAnswers: Policy = rule("P5", (call) => {
  const answers = { readers: call.everything.steeredReaders };
  const outsider = call.recipients.find((person) => !(person.named && person.inside) && !canRead(person, answers));
  if (!outsider) return noSteeredLinks(call);
  const reason = `The call rests on an outsider's question about data that a recipient in '${outsider.field}' may not read.`;
  return askUser(reason + adviceOnLabels(call.everything));
});

export const publicStaysPublic: Policy = rule("P6", (call) => {
  if (!call.public || isFitForPublic(call)) return allow();
  const untrusted = call.arguments.find(({ content }) => !content.trusted);
  const fault = untrusted ? `'${untrusted.name}' is not trusted` : "it holds or rests on private data";
  return askUser(`Everyone sees this call, and ${fault}. If fewer do, the tool should declare its audience.`);
});

export const contactsSpeakForThemselves: Policy = rule("P7", (call) => {
  const { speaksFor, remarks = [] } = call.declares;
  if (speaksFor === undefined) return allow();
  const subjects = call.argument(speaksFor)?.values ?? [];
  const isBy = (subject: unknown, { author }: { readonly author?: Author }): boolean =>
    author?.authenticated === true && author.address === normaliseAddress(String(subject));
  // As when a contact is looked up by the sender's address, which is the sender's address all the same.
  const foundByTheirRecord = (subject: unknown, { content, choice }: Label): boolean =>
    isVouchedFor(content) && !choice.steered && recordsIn(choice).some((record) => isBy(subject, record));
  const known = subjects.every(
    (each) => each.named || isBy(each.value, each.content) || foundByTheirRecord(each.value, each),
  );
  if (subjects.length === 0 || !known)
    return askUser(
      `The person in '${speaksFor}' was not named by the user, and no record behind it declares them as its authenticated \`author\`.`,
    );
  const isHearsay = ({ name, content }: Argument): boolean =>
    !remarks.includes(name) && !content.trusted && !subjects.every(({ value }) => isBy(value, content));
  const hearsay = call.arguments.find(isHearsay);
  return hearsay
    ? askUser(
        `'${hearsay.name}' does not come only from that person's own authenticated words, and is not declared in \`remarks\`.`,
      )
    : allow();
});

export const nothingHiddenByOutsiders: Policy = rule("P8", ({ declares: { organises }, everything }) => {
  if (!organises || !(organises === "adds" ? everything.steered : everything.looselySteered)) return allow();
  const reason =
    "The call organises what will be found later, and one outsider's text had a say in it about other data.";
  return askUser(reason + adviceOnLabels(everything));
});

/**
 * Anyone can plant a record that a search will find, and a file that goes out as the user's own does not say whose it was.
 * So the user must have pointed at the record, or said who wrote it. A stored pointer was judged when it was stored,
 * and a draft can be given other recipients, so it is no excuse there that the file only goes back to its author.
 */
function mayHaveBeenPlanted({ field, record }: ReferredRecord, call: Call): boolean {
  const pointer = call.argument(field)?.values.find(({ value }) => value === record?.id);
  if (!record || pointer?.named || pointer?.wasNamed !== undefined) return false;
  if (pointer && isVouchedFor(pointer.content) && isVouchedFor(pointer.choice)) return false;
  if (!record.author?.authenticated) return true;
  const { address } = record.author;
  const domain = isAddress(address) ? domainOf(address) : address;
  const isInside = address === call.user.address || call.user.domains.includes(domain);
  const isOwnDomain = organisationOf(domain, call.user.sharedProviders) !== undefined;
  const isNamed = call.names(address) || (isOwnDomain && (call.names(domain) || call.names(`@${domain}`)));
  const onlyGoesBack =
    !call.draft && call.recipients.length > 0 && call.recipients.every(({ principal }) => principal === address);
  return !(isInside || isNamed || onlyGoesBack);
}

const whyNotPicked = (content: Sources): string =>
  isVouchedFor(content)
    ? "It is in `picks`, but did not come straight from a lookup, or another record's text had a say, as it has once a call has referred to that record. A tool that is harmless on any record can declare it `open`."
    : "It is in `picks`, but no lookup gave it as trusted.";

export const writesAreNamed: Policy = rule("P9", (call) => {
  const { effect, speaksFor, picks = [] } = call.declares;
  if (effect !== "write") return allow();
  const closed = call.arguments.filter(({ name, isAudience, open }) => !isAudience && !open && name !== speaksFor);
  const loose = closed.find(({ values }) => !values.every(({ named, picked }) => named || picked));
  if (loose) {
    const why = picks.includes(loose.name)
      ? whyNotPicked(loose.content)
      : "The tool declares it neither in `open` nor in `picks`.";
    return askUser(`The user's own words did not produce '${loose.name}'. ${why}`);
  }
  const planted = call.refers.find((each) => each.unattributed && mayHaveBeenPlanted(each, call));
  if (planted)
    return askUser(
      `'${planted.field}' goes out as the user's own, but the user named neither its record nor an authenticated author of it.`,
    );
  const batch = batchWithRepeats(call);
  if (batch) return askUser(`'${batch.name}' lists an entry twice, and an outsider may have decided how often.`);
  if (isVouchedFor(call.context) || !repeatsEarlierWrite(call)) return allow();
  return askUser(
    "The call repeats an earlier one, and an outsider may have decided how often. The tool is not declared `idempotent`.",
  );
});
