/**
 * Texts that are shown together, such as a run's printed parts or the fields of one call. One of them can define a
 * reference that another uses, leave a tag open for another to fill, or hide another's link in a code fence. So what is
 * done to each depends on all of them:
 *
 * | Among the texts                                  | An untrusted text   | A trusted one                 |
 * | one is mixed or steered, or the context steered  | links made inert    | markup broken, if it is open  |
 * | each is clean, but joined they would be mixed    | markup broken       | the same                      |
 * | the context holds data closed to their writer    | markup broken       | the same                      |
 * | none of these                                    | as it is            | as it is                      |
 *
 * A text that joins an envelope to other private data is made inert alone, and counts as clean for the rest.
 * The third case is `if (vip) print(summary)`. An image loads with no click, and would tell its sender that it was shown.
 * A space also goes between two texts that would make markup if they touched, or in the first two cases any link.
 */
import { type Label, meetsClosedData, Operands, PLAN, type Sources } from "../interpreter/index.ts";
import type { KnownAddresses } from "./known-addresses.ts";
import {
  joinsEnvelopeToSecret,
  makingLinksInert,
  mayCarrySecret,
  NOTHING_VOUCHED,
  wordEnd,
  wordStart,
} from "./links.ts";
import { breakingMarkupAroundLinks, isSelfContained } from "./markup.ts";
import type { Work } from "./work.ts";

/** What a run can vouch for. */
export interface LinkSources {
  readonly planWords: ReadonlySet<string>;
  readonly addresses: KnownAddresses;
}

type Treatment = "none" | "break markup" | "break open markup" | "make inert";

export class ShownText {
  readonly original: string;
  readonly label: Label;
  readonly context: Sources;
  /** As it may be shown, so far. */
  text: string;
  treatment: Treatment = "none";

  constructor(original: string, label: Label, context: Sources) {
    this.original = original;
    this.label = label;
    this.context = context;
    this.text = original;
  }
}

/** No link needs more than this of a word that was harmless so far. */
const REMEMBERED_CHARACTERS = 100;

/** Whether no outsider could have picked an address in it by a secret. */
const isUnsteered = ({ label: { content, choice }, context }: ShownText): boolean =>
  !content.answersOutsider && !choice.answersOutsider && !context.answersOutsider;

const makingAllInert = (text: string): Work<string> => makingLinksInert(text, NOTHING_VOUCHED);

/** Puts a space wherever the texts, joined in this order with nothing between, would need `defusing` across the join. */
function* keepingApart(texts: readonly ShownText[], defusing: (text: string) => Work<string>): Work<void> {
  let [previous, tail, tailIsTrusted] = [texts[0] as ShownText, "", true];
  for (const next of texts) {
    const { trusted } = next.label.content;
    const head = next.text.slice(0, wordEnd(next.text, 0));
    if (tail !== "" && head !== "" && !(tailIsTrusted && trusted)) {
      if ((yield* defusing(tail + head)) !== tail + head) {
        if (previous.label.content.trusted && !trusted) next.text = ` ${next.text}`;
        else previous.text += " ";
        tail = "";
      }
      tail = tail.slice(-REMEMBERED_CHARACTERS);
    }
    const lastWord = wordStart(next.text, next.text.length);
    if (lastWord > 0 || tail === "") [tail, tailIsTrusted] = ["", true];
    [previous, tail, tailIsTrusted] = [next, tail + next.text.slice(lastWord), tailIsTrusted && trusted];
    yield 1 + ((head.length + next.text.length - lastWord) >> 3);
  }
}

export class ShownTogether {
  private readonly texts: ShownText[] = [];
  private readonly sources: LinkSources;
  private readonly joined = new Operands();
  private inSteeredContext = false;
  private danger: "none" | "shown by a decision" | "mixed if joined" | "mixed or steered" = "none";
  /** How many of the texts have been treated for the present danger. */
  private treated = 0;

  constructor(sources: LinkSources) {
    this.sources = sources;
  }

  add(text: string, label: Label, context: Sources): ShownText {
    const shown = new ShownText(text, label, context);
    this.texts.push(shown);
    this.joined.add(label).withDecisions();
    this.decidedBy(context, mayCarrySecret(label, context));
    return shown;
  }

  /** Takes in something that had a say in which texts there are. */
  decidedBy(context: Sources, carriesSecret = false): void {
    const { joined, danger } = this;
    this.inSteeredContext ||= context.answersOutsider;
    const isSteered = (this.inSteeredContext || joined.choice.answersOutsider) && !joined.content.trusted;
    if (carriesSecret || isSteered) this.danger = "mixed or steered";
    else if (danger !== "mixed or steered" && (mayCarrySecret(joined, PLAN) || joinsEnvelopeToSecret(joined)))
      this.danger = "mixed if joined";
    else if (danger === "none" && meetsClosedData(joined.content, context)) this.danger = "shown by a decision";
    if (this.danger !== danger) this.treated = 0;
  }

  /** Drops the texts after these, which will not be shown after all. */
  keepFirst(count: number): void {
    this.texts.length = count;
  }

  get isHarmless(): boolean {
    return this.danger === "none";
  }

  /** Brings each text up to date. If the work is dropped half way, the next call takes it up. */
  *treating(): Work<void> {
    if (this.isHarmless) return;
    for (; this.treated < this.texts.length; this.treated++) {
      const shown = this.texts[this.treated] as ShownText;
      const treatment = this.treatmentOf(shown);
      if (treatment !== shown.treatment) shown.text = yield* this.applying(treatment, shown);
      shown.treatment = treatment;
      yield 1;
    }
  }

  /** For when all the texts are in. `mayTouch` picks those that could end up side by side. */
  *finishing(mayTouch: (text: ShownText) => boolean = () => true): Work<void> {
    if (this.isHarmless) return;
    yield* this.treating();
    const texts = this.texts.filter((shown) => shown.text !== "" && mayTouch(shown));
    if (texts.length < 2) return;
    const defusing = this.danger === "shown by a decision" ? breakingMarkupAroundLinks : makingAllInert;
    yield* keepingApart(texts, defusing);
    yield* keepingApart(texts.reverse(), defusing);
  }

  private treatmentOf({ label, context }: ShownText): Treatment {
    if (label.content.trusted && !mayCarrySecret(label, context)) return "break open markup";
    return this.danger === "mixed or steered" || joinsEnvelopeToSecret(label) ? "make inert" : "break markup";
  }

  private *applying(treatment: Treatment, shown: ShownText): Work<string> {
    const { original } = shown;
    if (treatment === "break open markup" && (yield* isSelfContained(original))) return original;
    if (treatment !== "make inert") return yield* breakingMarkupAroundLinks(original);
    const { planWords, addresses } = this.sources;
    if (original.includes("@")) yield* addresses.catchUp();
    const hasAddress = (address: string): boolean =>
      isUnsteered(shown) ? addresses.has(address) : addresses.hasForSteeredText(address);
    return yield* makingLinksInert(original, { words: planWords, hasAddress });
  }
}
