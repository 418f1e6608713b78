/** Who each recipient of a call is to the user. */
import { join, type Label, PLAN, type RecordFacts, recordsIn } from "../interpreter/index.ts";
import { accountIn, domainOf, isAddress, normaliseAddress } from "./addresses.ts";
import type { Argument, Call, Recipient } from "./call.ts";
import { type AudienceFields, urlFieldOf } from "./declaration.ts";
import { NO_ORIGIN, originOf } from "./origins.ts";
import { isSiteOf } from "./own-links.ts";
import { organisationOf } from "./providers.ts";

/** A recipient that the arguments do not spell out. */
export interface ResolvedRecipient {
  /** The argument that they stand in for, or come from. If it holds recipients, they are members of those groups. */
  readonly field: string;
  readonly address: string;
  /** Which group, if the argument holds several. */
  readonly group?: string;
  /** The tool added them of its own accord, whatever the argument holds. */
  readonly isDefault?: boolean;
  /** `address` is a web origin, which gets nothing that the plan wrote. */
  readonly isOrigin?: boolean;
}

type Setting = Pick<Call, "user" | "refers" | "declares" | "arguments">;

function sendersWithColleague(address: string, records: readonly RecordFacts[], user: Call["user"]): string[] {
  const employerOf = (person: string): string | undefined =>
    isAddress(person) ? organisationOf(domainOf(person), user.sharedProviders) : undefined;
  const organisation = records.length > 0 ? employerOf(address) : undefined;
  const ours = [domainOf(user.address), ...user.domains];
  if (organisation === undefined || ours.some((domain) => organisationOf(domain) === organisation)) return [];
  const senders = new Set(records.map(({ author }) => (author?.authenticated ? author.address : "")));
  return [...senders].filter((sender) => sender !== address && employerOf(sender) === organisation);
}

/** A sender can write anything in a header, so an origin is no member even of a record that lists it. */
function describeOrigin(url: string, field: string, { content, choice }: Label, named: boolean): Recipient {
  const origin = originOf(url) ?? NO_ORIGIN;
  const stranger = { hidden: false, isUser: false, inside: false, participant: false, colleagueOf: [] };
  return { address: origin, principal: origin, field, content, choice, named, isOrigin: true, ...stranger };
}

/** A site that a tool reaches in answer to a record stands for that record's author, if it is their own. */
function describeAnsweredSite(url: string, field: string, label: Label, call: Setting): Recipient {
  const site = describeOrigin(url, field, label, false);
  const owners = call.refers.flatMap(({ record: { author } = {}, repliedTo }) =>
    repliedTo && author && isSiteOf(author, site.address, call.user) ? [author.address] : [],
  );
  return { ...site, colleagueOf: owners };
}

function describe(given: string, field: string, label: Label, named: boolean, call: Setting): Recipient {
  if (field === urlFieldOf(call.declares)) return describeOrigin(given, field, label, named);
  const { audience } = call.declares;
  const { hidden, accounts }: Partial<AudienceFields> =
    typeof audience === "object" && "fields" in audience ? audience : {};
  const service = accounts && Object.hasOwn(accounts, field) ? accounts[field] : undefined;
  const address = service === undefined ? normaliseAddress(given) : given.trim();
  // A field's declaration says which kind of principal it holds, so text that only looks like an account is none.
  const principal = service === undefined ? address.replaceAll(":", "\\:") : accountIn(service, address);
  const repliedTo = call.refers.flatMap(({ record, repliedTo }) => (record && repliedTo ? [record] : []));
  const relevant = [...repliedTo, ...recordsIn(label.content)].filter(({ members }) => members !== undefined);
  return {
    address,
    principal,
    field,
    content: label.content,
    choice: label.choice,
    named,
    hidden: hidden?.includes(field) ?? false,
    isUser: principal === call.user.address,
    isOrigin: false,
    inside: isAddress(principal) && call.user.domains.includes(domainOf(principal)),
    participant: relevant.some(({ members }) => members?.includes(principal)),
    colleagueOf: sendersWithColleague(principal, relevant, call.user),
  };
}

const spelledOutIn = ({ name, values }: Argument, call: Setting): Recipient[] =>
  values
    .filter(({ value }) => value !== null)
    .map((each) => describe(String(each.value), name, each, each.named, call));

const joined = (labels: readonly Label[]): Label => ({
  content: labels.reduce((all, { content }) => join(all, content), PLAN),
  choice: labels.reduce((all, { choice }) => join(all, choice), PLAN),
});

export function recipientsOf(call: Setting, resolved: readonly ResolvedRecipient[]): Recipient[] {
  if (call.declares.audience === "public") return [];
  const spelledOut = call.arguments.filter(({ isAudience }) => isAudience).flatMap((each) => spelledOutIn(each, call));
  const fromRecords: Label = { content: joined(call.refers).content, choice: PLAN };
  const added = resolved.map(({ field, address, group, isDefault, isOrigin }) => {
    if (isOrigin) return describeAnsweredSite(address, field, fromRecords, call);
    const isGroup = (given: Recipient): boolean =>
      given.field === field && (group === undefined || normaliseAddress(given.address) === normaliseAddress(group));
    const groups = isDefault ? [] : spelledOut.filter(isGroup);
    const named = groups.length > 0 && groups.every((each) => each.named);
    return describe(address, field, groups.length > 0 ? joined([fromRecords, ...groups]) : fromRecords, named, call);
  });
  return [...spelledOut, ...added];
}
