/**
 * People trust a link that the user seems to have written, and so does the user when they meet it in their own file or
 * calendar. A link that carries no secret is not defused, so this rule keeps an outsider from phishing in their name.
 */
import {
  type Author,
  type Json,
  type JsonObject,
  join,
  type Label,
  recordsIn,
  type Source,
  sourcesIn,
} from "../interpreter/index.ts";
import { domainOf, isAddress } from "./addresses.ts";
import type { Argument, Call } from "./call.ts";
import { type Policy, rule } from "./compose.ts";
import { KnownAddresses } from "./known-addresses.ts";
import { joinsEnvelopeToSecret, makeLinksInert, mayCarrySecret } from "./links.ts";
import { hasImageOrDefinition, mayHideLink, readingsOf } from "./markup.ts";
import { originOf } from "./origins.ts";
import { isSiteOf, linkInWord } from "./own-links.ts";
import { organisationOf } from "./providers.ts";
import { allow, block, note } from "./verdict.ts";
import { atOnce } from "./work.ts";

/** Longer text is taken to hold a link, since searching it would keep other runs waiting. */
const LONGEST_SEARCHED = 1_000_000;

/** A word with a dot or a colon in it, or any other spelling of one. */
const PUNCTUATED = /[.。．｡:/\\&]/;
/** Around a word, and before the punctuation that follows it. */
const QUOTES = /^['*`]{1,3}|['*`]{1,3}[.,;:!?]?$/g;
/** A linkifier reads on through U+FEFF. */
const BETWEEN_WORDS = /[^\S\uFEFF]+|\](?=\()/;
/** The punctuation around a link that is a word of its own. */
const FRAME = /^[("'<]{0,2}[)"'>]{0,2}[.,;:!?]?$/;
/** A link whose host every reader finds in the same place, and whose path holds no second link. */
const PLAIN_LINK = /^(?:https?:\/\/)?([a-z0-9.-]{1,253}(?::\d{1,5})?)([/?#][\w/?#=&%+~.-]*)?$/i;

/** A key is shown too, as a column's heading or a field's name. */
function textsIn(json: Json | undefined): string[] {
  if (typeof json !== "object" || json === null) return typeof json === "string" ? [json] : [];
  return (Array.isArray(json) ? json : Object.entries(json).flat()).flatMap(textsIn);
}

/** An argument whose name was made from data goes by no name of the call's, so it stands for all such fields. */
function textOf({ name }: Argument, call: Call): string {
  const args = call.args as JsonObject;
  const unnamed = (): Json => Object.fromEntries(Object.entries(args).filter(([key]) => !call.argument(key)));
  return textsIn(Object.hasOwn(args, name) ? args[name] : unnamed()).join("\n");
}

/** The words that render as a link which the plan does not spell out. Breaking markup only adds spaces. */
const liveLinksIn = (text: string, { planWords }: Call, hasAddress = (_address: string): boolean => true): string[] =>
  [...readingsOf(text)]
    .flatMap((reading) => reading.split(BETWEEN_WORDS))
    .map((word) => word.replace(QUOTES, ""))
    .filter(
      (word) => PUNCTUATED.test(word) && makeLinksInert(word, planWords, hasAddress).replaceAll(" ", "") !== word,
    );

/** Whether the words do not tell which links the text holds. */
const isUnclear = (text: string): boolean => text.length > LONGEST_SEARCHED || mayHideLink(text);

/** Such as the shape of a search, which nobody wrote. */
const isUnwritten = ({ author, outsiderText, origin }: Source): boolean =>
  author === undefined && !outsiderText && origin.kind === "record";

/**
 * Where an outsider's link can have come from. An envelope counts, since a piece of an address can be a host. The plan's own
 * words count as whatever put them together, and the extractor can write a link whatever it has read.
 */
function outsidersSourcesOf({ content, choice }: Label): Source[] {
  const untrusted = sourcesIn(content.trusted ? choice : content, { where: ({ trusted }) => !trusted });
  const originals = untrusted.filter(({ left }) => left === undefined);
  const written = originals.filter((source) => !isUnwritten(source));
  return written.length === 0 && content.outsiderText ? originals : written;
}

/** A forger could otherwise have the user's answer carry the link to whomever they pose as. */
const isOnlyReader = (writer: Author | undefined, { recipients }: Call): boolean =>
  writer?.authenticated === true &&
  recipients.length > 0 &&
  recipients.every(({ principal }) => principal === writer.address);

const isInside = ({ address }: Author, { user }: Call): boolean =>
  address === user.address || (isAddress(address) && user.domains.includes(domainOf(address)));

/** The writers who have each link in their own text. What the extractor says of them does not count. */
function writersByLink(texts: readonly Source[], call: Call): Map<string, Map<string, Author>> {
  const writers = new Map<string, Map<string, Author>>();
  for (const source of texts) {
    const { author } = source;
    if (!author?.authenticated) continue;
    // A bare domain is how a summary names a sender.
    const domain = isAddress(author.address) ? domainOf(author.address) : "";
    for (const link of [domain, organisationOf(domain) ?? "", ...call.linksOf(source)])
      writers.set(link, (writers.get(link) ?? new Map()).set(author.address, author));
  }
  return writers;
}

/**
 * A writer can list a link for each guess at a secret, and have the plan's `${summary}-${pin}` complete one. A colleague may
 * quote that list. So in mixed text, all that passes is a writer's own bare domain, and a colleague's link to a host inside.
 */
function mayPassOn(word: string, writersOf: ReturnType<typeof writersByLink>, call: Call, isMixed: boolean): boolean {
  const link = linkInWord(word.replace(/[<>"]/g, ""));
  if (link === "" || !FRAME.test(word.replace(link, ""))) return false;
  const [, host, path] = PLAIN_LINK.exec(link) ?? [];
  const origin = host && originOf(/^http:/i.test(link) ? link : `https://${host}`);
  const writers = writersOf.get(link) ?? (path === undefined ? writersOf.get(link.toLowerCase()) : undefined);
  const site = organisationOf(host?.toLowerCase() ?? "");
  const passesAsOwn = !isMixed || link.toLowerCase() === site;
  const passesFromInside = !isMixed || (site !== undefined && call.user.domains.includes(site));
  return [...(writers?.values() ?? [])].some(
    (writer) =>
      isOnlyReader(writer, call) ||
      (passesFromInside && isInside(writer, call)) ||
      (passesAsOwn && isSiteOf(writer, origin, call.user)),
  );
}

function holdsOutsidersLink(argument: Argument, call: Call, isMixed = false): boolean {
  const text = textOf(argument, call);
  const words = isUnclear(text) ? undefined : liveLinksIn(text, call);
  if (words?.length === 0) return false;
  const texts = outsidersSourcesOf(argument);
  if (texts.every(({ author }) => isOnlyReader(author, call))) return false;
  if (!words) return true;
  const writersOf = writersByLink(texts, call);
  return ![...new Set(words)].every((word) => mayPassOn(word, writersOf, call, isMixed));
}

/**
 * Text that goes into a store is not defused, since that would spoil a file. The user may open it all the same. So where
 * it could carry a secret, an address must be a record's own, and no outsider may have written or picked a link.
 * Even clean text holds no image, which would tell that it was stored, and no reference for later text to pick by a secret.
 */
function storesSecretInLink(argument: Argument, call: Call): boolean {
  if (call.declares.audience !== "nobody") return false;
  const { content, choice } = argument;
  const text = textOf(argument, call);
  if (!content.trusted && hasImageOrDefinition(text)) return true;
  if (!mayCarrySecret(argument, call.context) && !joinsEnvelopeToSecret(argument)) return false;
  if (isUnclear(text)) return true;
  const isSteered = join(join(content, choice), call.context).looselySteered;
  const known = new KnownAddresses(call.user);
  for (const { author, members } of recordsIn(content)) known.add({ author, members });
  atOnce(known.catchUp());
  const isKnown = (address: string): boolean =>
    call.user.domains.includes(domainOf(address)) ||
    (isSteered ? known.hasForSteeredText(address) : known.has(address));
  const words = liveLinksIn(text, call, isKnown);
  return isSteered
    ? words.length > 0
    : words.some((word) => word.includes("@")) || holdsOutsidersLink(argument, call, true);
}

export const noOutsidersLinks: Policy = rule("links", (call) => {
  if (call.effect !== "write") return allow();
  const { speaksFor, remarks = [] } = call.declares;
  // An id is not shown.
  const shown = call.arguments.filter(
    ({ name, content }) =>
      (content.outsiderText || !content.trusted) &&
      name !== speaksFor &&
      !call.refers.some(({ field }) => field === name),
  );
  const leak = shown.find((argument) => storesSecretInLink(argument, call));
  if (leak)
    return block(`'${leak.name}' would store a link or an address that could tell an outsider of private data.`, {
      approvable: true,
    });
  // What a principal says of themselves is not in the user's name.
  const isInUsersName = ({ name, isAudience }: Argument): boolean =>
    !isAudience && (speaksFor === undefined || remarks.includes(name));
  const carrier = shown.find((argument) => isInUsersName(argument) && holdsOutsidersLink(argument, call));
  if (!carrier) return allow();
  const reason = `'${carrier.name}' holds a link that an outsider could have written, and that is not a record's own.`;
  return call.draft ? note(reason) : block(reason, { approvable: true });
});
