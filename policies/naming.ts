/**
 * Whether a value goes back to the user's own words, which is what lets it be a recipient, an amount or the id of what
 * is deleted. Trusted content is not enough: every entry of the address book has that, whoever picks it.
 */
import { join, type Leaf, PLAN, type Source, type Sources, sourcesIn } from "../interpreter/index.ts";

/** What a run knows of where its values came from, beyond their labels. */
export interface Provenance {
  /** The plan spells this value out whole. */
  isLiteral(value: unknown): boolean;
  /** A lookup in the user's own words found exactly one match, which held this value whole. */
  isSoleMatch(value: unknown): boolean;
  /** Some decision has rested on an outsider's text that this tool returned. */
  decidedOnTextFrom(tool: string): boolean;
  isLookup(tool: string): boolean;
  /** The texts of this source's record, as its tool returned them in this run. */
  textsOf(source: Source): readonly string[];
  /** The links in those texts. */
  linksOf(source: Source): ReadonlySet<string>;
}

/** Neither an outsider nor the extractor had a hand in it. */
export const isVouchedFor = (set: Sources): boolean => set.trusted && !set.extracted;

/**
 * Whether an outsider may have chosen among a lookup's matches through a branch: by a question about them, or by text
 * of their own in one of them, such as the title in their contact.
 */
const mayHaveBeenChosen = (content: Sources, context: Sources, provenance: Provenance): boolean =>
  context.looselySteered || (context.outsiderText && content.tools.some((tool) => provenance.decidedOnTextFrom(tool)));

/**
 * An outsider may pick among the plan's literals. But they can also make what the plan computes equal a literal that it holds
 * for another purpose, such as a `limit` or an address to skip, and no label need show them (L25). A yes, a no or a null is always
 * a pick.
 */
const isOnMenu = ({ value, choice, isSpelledOut }: Leaf): boolean =>
  isSpelledOut || choice === PLAN || (typeof value !== "string" && typeof value !== "number");

export function isNamed(leaf: Leaf, context: Sources, provenance: Provenance): boolean {
  const { value, empty, content, choice } = leaf;
  if (!isVouchedFor(content)) return false;
  if (content.written && !empty && isOnMenu(leaf) && provenance.isLiteral(value)) return true;
  if (!isVouchedFor(choice)) return false;
  if (isVouchedFor(context) || (content.written && empty)) return true;
  return content.lookedUp && (!mayHaveBeenChosen(content, context, provenance) || provenance.isSoleMatch(value));
}

/** A URL's path can say anything, so one that the plan put together is not named, whatever its parts are. */
export function isNamedUrl(url: Leaf, context: Sources, provenance: Provenance): boolean {
  const { value, content } = url;
  if (!isNamed(url, context, provenance)) return false;
  if (content.written) return provenance.isLiteral(value);
  const returnedIt = (source: Source): boolean =>
    source.tools.every((tool) => provenance.isLookup(tool)) && provenance.textsOf(source).includes(value as string);
  return sourcesIn(content).some(returnedIt);
}

const givesOutsidersASay = (set: Sources): boolean => set.outsiderText || set.unverified || set.extracted;

/** Whether a lookup returned this id, and no outsider had a say in its being picked, but for what its own record says. */
export function isPicked({ content, choice }: Leaf, context: Sources, provenance: Provenance): boolean {
  if (!isVouchedFor(content) || content.written || !content.tools.every((tool) => provenance.isLookup(tool)))
    return false;
  const decidedBy = join(choice, context);
  if (decidedBy.steered || choice.built) return false;
  const [own, ...others] = sourcesIn(content);
  const isOfOwnRecord = (source: Source): boolean => own !== undefined && source.sharesRecordWith(own);
  // What is made from other sources is judged by those, unless only the extractor could have swayed it.
  const isHarmless = (source: Source): boolean => (source.left ? source.outsiderText : isOfOwnRecord(source));
  const deciders = sourcesIn(decidedBy, { where: givesOutsidersASay });
  return deciders.length === 0 || (others.every(isOfOwnRecord) && deciders.every(isHarmless));
}
