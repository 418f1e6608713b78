/** Works out the facts that rules ask about: which values are named, and who each recipient is to the user. */
import {
  bothSets,
  type JsonObject,
  join,
  type Label,
  PLAN,
  type PlanArgument,
  type Sources,
} from "../interpreter/index.ts";
import type { Argument, Call } from "./call.ts";
import { type Creations, isCreated } from "./created.ts";
import { audienceFieldsOf, urlFieldOf } from "./declaration.ts";
import { isNamed, isNamedUrl, isPicked, type Provenance } from "./naming.ts";
import { isOwnLink } from "./own-links.ts";
import { type ResolvedRecipient, recipientsOf } from "./recipients.ts";

export interface CallDescription
  extends Pick<
    Call,
    | "tool"
    | "declares"
    | "args"
    | "refers"
    | "context"
    | "earlier"
    | "isPlannedByOutsider"
    | "doneWrites"
    | "planWords"
    | "user"
  > {
  readonly arguments: readonly PlanArgument[];
  /** The fields that the tool's schema has. */
  readonly fields: readonly string[];
  readonly resolved: readonly ResolvedRecipient[];
  readonly provenance: Provenance & Creations;
}

function describeArgument(
  argument: PlanArgument,
  { declares, fields, refers, context, provenance }: CallDescription,
): Argument {
  const { name, content, choice, leaves, computedName } = argument;
  const isAudience = audienceFieldsOf(declares).includes(name);
  const open = declares.open === "all" || declares.open.includes(name);
  const mayBePicked = declares.picks?.includes(name) ?? false;
  const pointedAt = refers.filter(({ field }) => field === name);
  const isNamedHere = name === urlFieldOf(declares) ? isNamedUrl : isNamed;
  const values = (computedName && !isAudience ? [...leaves, computedName] : leaves).map((leaf) => ({
    named: leaf.wasNamed ?? isNamedHere(leaf, context, provenance),
    picked: mayBePicked && (isPicked(leaf, context, provenance) || isCreated(leaf, context, pointedAt, provenance)),
    ...leaf,
  }));
  return {
    name: computedName && !fields.includes(name) ? "(computed)" : name,
    content,
    choice,
    values,
    isAudience,
    open,
  };
}

const joinAll = <T>(items: readonly T[], sourcesOf: (item: T) => Sources): Sources =>
  items.reduce((all, item) => join(all, sourcesOf(item)), PLAN);

function isFollowingLink(call: CallDescription, linksOf: Call["linksOf"]): boolean {
  const { declares, args, refers, resolved, user } = call;
  const [url, other] = call.arguments;
  if (declares.effect !== "read" || url === undefined || url.name !== urlFieldOf(declares)) return false;
  const isAlone = other === undefined && refers.length === 0 && resolved.length === 0;
  return isAlone && isOwnLink((args as JsonObject)[url.name], url.content, { user, linksOf });
}

export function describeCall(call: CallDescription): Call {
  const { tool, declares, args, refers, context, earlier, planWords, user } = call;
  const described = call.arguments.map((argument) => describeArgument(argument, call));
  const linksOf: Call["linksOf"] = (source) => call.provenance.linksOf(source);
  const followsLink = isFollowingLink(call, linksOf);
  const isSent = ({ name, isAudience }: Argument): boolean =>
    !isAudience || (name === urlFieldOf(declares) && !followsLink);
  return {
    tool,
    declares,
    effect: declares.effect,
    draft: declares.draft,
    args,
    refers,
    context,
    earlier,
    isPlannedByOutsider: call.isPlannedByOutsider,
    doneWrites: call.doneWrites,
    planWords,
    user,
    arguments: described,
    argument: (name) => described.find((argument) => argument.name === name),
    public: declares.audience === "public",
    recipients: recipientsOf({ user, refers, declares, arguments: described }, call.resolved),
    followsLink,
    linksOf,
    names: (principal) => call.provenance.isLiteral(principal) || call.provenance.isSoleMatch(principal),
    content: joinAll<Label>([...described.filter(isSent), ...refers], ({ content }) => content),
    everything: join(context, joinAll([...described, ...refers], bothSets)),
  };
}
