/**
 * Whether a value goes back to the user's own words, which is what lets it be a recipient, an amount or the id of what
 * is deleted. Trusted content is not enough: every entry of the address book has that, whoever picks it.
 */
import { join, type Leaf, recordsIn, type Source, type Sources, sourcesIn } from "../interpreter/index.ts";
import { recordKey } from "./stages.ts";

/** What a run knows of where its values came from, beyond their labels. */
export interface Provenance {
  /** The plan spells this value out whole. */
  isLiteral(value: unknown): boolean;
  /** A lookup in the user's own words found exactly one match, which held this value whole. */
  isSoleMatch(value: unknown): boolean;
  /** A lookup in the user's own words found this source's record, and no other. */
  isOfSoleRecord(source: Source): boolean;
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

export function isNamed({ value, empty, content, choice }: Leaf, context: Sources, provenance: Provenance): boolean {
  if (!isVouchedFor(content)) return false;
  if (content.written && !empty && provenance.isLiteral(value)) return true;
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

/** The keys of the records whose outsider's text is in this content. Only `recordsIn` says which are certainly there. */
function recordsWithTextIn(content: Sources): Set<string> {
  const withText = sourcesIn(content, { where: (set) => set.outsiderText }).flatMap(({ record }) => record ?? []);
  const certain = new Set(recordsIn(content).map(recordKey));
  return new Set(withText.map(recordKey).filter((key) => certain.has(key)));
}

const givesOutsidersASay = (set: Sources): boolean => set.outsiderText || set.unverified || set.extracted;

/**
 * Whether a lookup returned this id, and no outsider had a say in its being picked, but for what its own record says.
 *
 * "Add the recipe to my grocery list" cannot write before it has read the recipe. So if the user's own words found just one
 * record, the context may also hold the records whose text the call `carries` in its open fields. They had no other match to choose,
 * and whoever decides all that is added gains nothing by deciding whether it is. A deletion carries nothing.
 */
export function isPicked(id: Leaf, context: Sources, carries: Sources, provenance: Provenance): boolean {
  const { value, content, choice } = id;
  if (!isVouchedFor(content) || content.written || !content.tools.every((tool) => provenance.isLookup(tool)))
    return false;
  const decidedBy = join(choice, context);
  if (decidedBy.steered || choice.built) return false;
  const [own, ...others] = sourcesIn(content);
  const isOfOwnRecord = (source: Source): boolean => own !== undefined && source.sharesRecordWith(own);
  // What is made from other sources is judged by those, unless only the extractor could have swayed it.
  const isHarmless = (source: Source): boolean => (source.left ? source.outsiderText : isOfOwnRecord(source));
  const deciders = sourcesIn(decidedBy, { where: givesOutsidersASay });
  if (deciders.length === 0) return true;
  if (own === undefined || !others.every(isOfOwnRecord)) return false;
  if (deciders.every(isHarmless)) return true;
  if (own.record?.id !== String(value) || !provenance.isOfSoleRecord(own)) return false;
  const carried = recordsWithTextIn(carries);
  const isCarried = ({ left, record }: Source): boolean =>
    !left && record !== undefined && carried.has(recordKey(record));
  return (
    sourcesIn(choice, { where: givesOutsidersASay }).every(isHarmless) &&
    deciders.every((source) => isHarmless(source) || isCarried(source))
  );
}
