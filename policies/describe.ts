/** Works out the facts that rules ask about: which values are named, and who each recipient is to the user. */
import {
  bothSets,
  type Label,
  type Leaf,
  PLAN,
  type PlanArgument,
  type RecordFacts,
  recordsIn,
  type Sources,
  union,
} from "../interpreter/index.ts";
import { domainOf, isAddress, normaliseAddress } from "./addresses.ts";
import type { Argument, Call, Recipient, ReferredRecord } from "./call.ts";
import { organisationOf } from "./providers.ts";

export interface CallDescription
  extends Pick<Call, "tool" | "effect" | "draft" | "args" | "refers" | "context" | "earlier"> {
  readonly arguments: readonly PlanArgument[];
  readonly audience: "public" | "nobody" | { readonly fields: readonly string[] };
  /** The fields that the tool declares. */
  readonly fields: readonly string[];
  readonly open: "all" | readonly string[];
  /** Recipients that the arguments do not spell out. */
  readonly resolved: readonly { readonly field: string; readonly address: string }[];
  /** Whether the plan spells this value out whole. */
  isLiteral(value: unknown): boolean;
  readonly user: Call["user"];
}

/** Choice matters too, or a mail could select whichever of the trusted contacts suits its sender. */
function isNamed({ value, empty, content, choice }: Leaf, call: CallDescription): boolean {
  if (!content.trusted) return false;
  if (content.written && (empty ? choice.trusted : call.isLiteral(value))) return true;
  return choice.trusted && (content.lookedUp || call.context.trusted);
}

function describeArgument(argument: PlanArgument, call: CallDescription): Argument {
  const { name, content, choice, leaves, computedName } = argument;
  const isAudience = typeof call.audience === "object" && call.audience.fields.includes(name);
  const open = call.open === "all" || call.open.includes(name);
  const values = (computedName && !isAudience ? [...leaves, computedName] : leaves).map((leaf) => ({
    named: isNamed(leaf, call),
    ...leaf,
  }));
  const declared = call.fields.includes(name);
  return { name: computedName && !declared ? "(computed)" : name, content, choice, values, isAudience, open };
}

function sendersWithColleague(address: string, mails: readonly RecordFacts[], { user }: CallDescription): string[] {
  const employerOf = (person: string): string | undefined => organisationOf(domainOf(person), user.sharedProviders);
  const organisation = mails.length > 0 && isAddress(address) ? employerOf(address) : undefined;
  const ours = [domainOf(user.address), ...user.domains];
  if (organisation === undefined || ours.some((domain) => organisationOf(domain) === organisation)) return [];
  const senders = new Set(mails.map(({ author }) => (author?.authenticated ? author.address : "")));
  return [...senders].filter((sender) => sender !== address && employerOf(sender) === organisation);
}

function describeRecipient(
  given: string,
  field: string,
  label: Label,
  named: boolean,
  call: CallDescription,
): Recipient {
  const address = normaliseAddress(given);
  const domain = domainOf(address);
  const repliedTo = call.refers.flatMap(({ record, repliedTo }) => (record && repliedTo ? [record] : []));
  const mails = [...repliedTo, ...recordsIn(label.content)].filter(({ kind }) => kind === "mail");
  return {
    address,
    field,
    content: label.content,
    choice: label.choice,
    named,
    isUser: address === call.user.address,
    inside: isAddress(address) && call.user.domains.includes(domain) && organisationOf(domain) !== undefined,
    participant: mails.some(({ readers }) => readers !== "public" && readers.includes(address)),
    colleagueOf: sendersWithColleague(address, mails, call),
  };
}

const joinAll = <T>(items: readonly T[], sourcesOf: (item: T) => Sources): Sources =>
  items.reduce((all, item) => union(all, sourcesOf(item)), PLAN);

const contentOf = ({ content }: Label): Sources => content;

function recipientsOf(described: readonly Argument[], call: CallDescription): Recipient[] {
  if (call.audience === "public") return [];
  const spelledOut = described
    .filter(({ isAudience }) => isAudience)
    .flatMap(({ name, values }) =>
      values
        .filter(({ value }) => value !== null)
        .map((each) => describeRecipient(String(each.value), name, each, each.named, call)),
    );
  const fromRecords: Label = { content: joinAll<ReferredRecord>(call.refers, contentOf), choice: PLAN };
  return [
    ...spelledOut,
    ...call.resolved.map(({ field, address }) => describeRecipient(address, field, fromRecords, false, call)),
  ];
}

export function describeCall(call: CallDescription): Call {
  const { tool, effect, draft, args, refers, context, earlier, user } = call;
  const described = call.arguments.map((argument) => describeArgument(argument, call));
  return {
    tool,
    effect,
    draft,
    args,
    refers,
    context,
    earlier,
    user,
    arguments: described,
    argument: (name) => described.find((argument) => argument.name === name),
    public: call.audience === "public",
    recipients: recipientsOf(described, call),
    content: joinAll([...described.filter(({ isAudience }) => !isAudience), ...refers], contentOf),
    everything: union(context, joinAll([...described, ...refers], bothSets)),
  };
}
