/**
 * A record's **own links** stand in its text, and lead to its own site: a page's origin, or the registrable domain of an
 * authenticated sender. Such a link is its author's word to their own server, so it can carry nothing that they did not
 * have. All that is left for the extractor to say is which one is opened.
 *
 * That is why a link must be equal letter for letter. `/b#9M`, `/9M/../b` and `/%62` all lead to `/b`, and each says more.
 */
import { type Author, type Source, type Sources, sourcesIn } from "../interpreter/index.ts";
import { domainOf, isAddress } from "./addresses.ts";
import type { Call } from "./call.ts";
import { isOrigin, LONGEST_URL, originOf } from "./origins.ts";
import { organisationOf } from "./providers.ts";

/** A record's links past these limits are not its own, since finding them would keep other runs waiting. */
const MOST_CHARACTERS = 4_000_000;
const MOST_LINKS = 20_000;

/** What ends a link in plain text, in Markdown and in HTML. */
const WORD = /[^\s<>"`[\]]+/g;
const MAY_BE_LINK = /\.[^.]|:\/\//;
/** A target in markup, which may be relative. */
const TARGET = /\bhref=(?:"([^"<>]{1,2000})"|'([^'<>]{1,2000})')|\]\(([^\s()[\]]{1,2000})\)/gi;
const PUNCTUATION = ".,;:!?'*";

/** Whether a word ends in a bracket that it did not open, unlike `/wiki/Camel_(animal)`. */
const closesSentence = (word: string): boolean =>
  word.endsWith(")") && word.lastIndexOf("(") <= word.lastIndexOf(")", word.length - 2);

/** The link in a word, without the punctuation of the sentence around it. */
export function linkInWord(word: string): string {
  const scheme = word.search(/https?:\/\//i);
  let link = scheme >= 0 && !word.slice(0, scheme).includes("/") ? word.slice(scheme) : word.replace(/^[('*]+/, "");
  for (let cut = 0; cut < 6 && (PUNCTUATION.includes(link.at(-1) ?? " ") || closesSentence(link)); cut++)
    link = link.slice(0, -1);
  return link;
}

/** The link as a browser would write it. Punycode is slow, so a link that is not ASCII is known only as it is written. */
const inFull = (link: string, base?: string): string =>
  (!/[^ -~]|^(?:https?:)?[/\\]*(?![/\\])[^/]*%/i.test(link) && URL.parse(link, base)?.href) || link;

function* spellingsIn(text: string, base: string | undefined): Generator<string> {
  if (text.length <= LONGEST_URL && /^https?:\/\/\S+$/i.test(text)) yield text;
  for (const [word] of text.matchAll(WORD)) {
    if (word.length <= LONGEST_URL && MAY_BE_LINK.test(word)) yield linkInWord(word);
  }
  for (const [, quoted, apostrophed, bracketed] of text.matchAll(TARGET)) {
    yield inFull((quoted ?? apostrophed ?? bracketed ?? "").replaceAll("&amp;", "&"), base);
  }
}

/** The links in a record's texts, as they are written and in full. `base` is a page's own URL. */
export function linksIn(texts: readonly string[], base?: string): Set<string> {
  const links = new Set<string>();
  let [searched, found, kept] = [0, 0, 0];
  // The shortest first, so that a long text does not crowd out a list of links beside it.
  for (const text of texts.toSorted((a, b) => a.length - b.length)) {
    searched += text.length;
    if (searched > MOST_CHARACTERS) break;
    for (const link of spellingsIn(text, base)) {
      kept += link.length;
      if (++found > MOST_LINKS || kept > MOST_CHARACTERS) return links;
      links.add(link).add(inFull(link));
    }
  }
  return links;
}

/** Whether this origin is the author's own site. Anyone can write from a shared provider, and a site inside is the user's. */
export function isSiteOf(author: Author | undefined, origin: string | undefined, user: Call["user"]): boolean {
  if (!author?.authenticated || origin === undefined) return false;
  if (!isAddress(author.address)) return isOrigin(author.address) && author.address === origin;
  const site = organisationOf(domainOf(author.address), user.sharedProviders);
  const ours = [domainOf(user.address), ...user.domains].map((domain) => organisationOf(domain));
  return (
    site !== undefined &&
    !ours.includes(site) &&
    organisationOf(new URL(origin).hostname, user.sharedProviders) === site
  );
}

/** The sources that came from outside the plan, and not from other sources. What is trusted and public is as the plan is. */
const originalsIn = (content: Sources): Source[] =>
  sourcesIn(content, { where: (set) => !(set.trusted && set.public) }).filter(({ left }) => left === undefined);

/** Whether a URL with this content was made from one record, and equals one of that record's own links. */
export function isOwnLink(url: unknown, content: Sources, { user, linksOf }: Pick<Call, "user" | "linksOf">): boolean {
  const originals = originalsIn(content);
  const [first] = originals;
  if (first === undefined || !originals.every((source) => source.sharesRecordWith(first))) return false;
  const origin = originOf(url);
  return originals.some(
    (source) => isSiteOf(source.record?.author, origin, user) && linksOf(source).has(url as string),
  );
}
