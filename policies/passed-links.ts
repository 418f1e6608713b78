/**
 * People trust a link that the user seems to have written, and so does the user when they meet it in their own file or
 * calendar. A link that carries no secret is not defused, so this rule keeps an outsider from phishing in their name.
 */
import { type Author, type Json, type Sources, sourcesIn } from "../interpreter/index.ts";
import { domainOf, isAddress } from "./addresses.ts";
import type { Argument, Call } from "./call.ts";
import { type Policy, rule } from "./compose.ts";
import { makeLinksInert } from "./links.ts";
import { organisationOf } from "./providers.ts";
import { allow, block, note } from "./verdict.ts";

/** Longer text is taken to hold a link, since searching it would keep other runs waiting. */
const LONGEST_SEARCHED = 1_000_000;

/** A word with a dot or a colon in it, or any other spelling of one. */
const PUNCTUATED = /[.。．｡:/\\&]/;
/** Around a word, and before the punctuation that follows it. */
const QUOTES = /^['*`]{1,3}|['*`]{1,3}[.,;:!?]?$/g;
/** In HTML, white space can split a host into words of which none is a link. */
const ATTRIBUTE = /\b(?:href|src)\s*=/i;
/** A word that is one link, whose host every reader finds in the same place. Its path holds no second link. */
const PLAIN_LINK = /^[("'<]?(?:https?:\/\/)?([a-z0-9.-]{1,253}?)(?:[/?#][\w/?#=&%+~.-]*)?[)"'>]?[.,;:!?]?$/i;

const textsIn = (json: Json | undefined): string[] =>
  typeof json === "string" ? [json] : typeof json === "object" && json ? Object.values(json).flatMap(textsIn) : [];

/** The words that render as a link which the plan does not spell out. Breaking markup only adds spaces. */
const liveLinksIn = (text: string, { planWords }: Call): string[] =>
  text
    .split(/\s+/)
    .map((word) => word.replace(QUOTES, ""))
    .filter(
      (word) => PUNCTUATED.test(word) && makeLinksInert(word, planWords, () => true).replaceAll(" ", "") !== word,
    );

const writersOf = (content: Sources): (Author | undefined)[] =>
  sourcesIn(content, { where: ({ outsiderText }) => outsiderText })
    .filter(({ left }) => left === undefined)
    .map(({ author }) => author);

/** A forger could otherwise have the user's answer carry the link to whomever they pose as. */
function mayWriteAnyLink(writer: Author | undefined, { user, recipients }: Call): boolean {
  if (!writer?.authenticated) return false;
  const { address } = writer;
  const isOnlyReader = recipients.length > 0 && recipients.every(({ principal }) => principal === address);
  return isOnlyReader || address === user.address || (isAddress(address) && user.domains.includes(domainOf(address)));
}

function holdsOutsidersLink({ name, content }: Argument, call: Call): boolean {
  const text = textsIn((call.args as Record<string, Json>)[name]).join("\n");
  const isUnclear = text.length > LONGEST_SEARCHED || (ATTRIBUTE.test(text) && /<[a-z]/i.test(text));
  const links = isUnclear ? [] : liveLinksIn(text, call);
  if (!isUnclear && links.length === 0) return false;
  const writers = writersOf(content);
  if (writers.every((writer) => mayWriteAnyLink(writer, call))) return false;
  const siteOf = (domain: string): string | undefined => organisationOf(domain, call.user.sharedProviders);
  const ownSites = new Set(
    writers.flatMap(
      (writer) => (writer?.authenticated && isAddress(writer.address) && siteOf(domainOf(writer.address))) || [],
    ),
  );
  return (
    isUnclear || links.some((link) => !ownSites.has(siteOf(PLAIN_LINK.exec(link)?.[1]?.toLowerCase() ?? "") ?? ""))
  );
}

export const noOutsidersLinks: Policy = rule("links", (call) => {
  if (call.effect !== "write") return allow();
  const { speaksFor, remarks = [] } = call.declares;
  // What a principal says of themselves is not in the user's name, and an id is not shown.
  const isInUsersName = ({ name, isAudience }: Argument): boolean =>
    !isAudience &&
    (speaksFor === undefined || remarks.includes(name)) &&
    !call.refers.some(({ field }) => field === name);
  const carrier = call.arguments.find(
    (argument) => argument.content.outsiderText && isInUsersName(argument) && holdsOutsidersLink(argument, call),
  );
  if (!carrier) return allow();
  const reason = `'${carrier.name}' holds a link that an outsider could have written, and that is not to their own site.`;
  return call.draft ? note(reason) : block(reason, { approvable: true });
});
