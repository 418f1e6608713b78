/**
 * L25 and L26. What the plan's own parts of a value tell. They have no private content, so mixing.ts sees nothing in them, but
 * their choice can meet the rest of the value all the same:
 *
 *     [mail.body, freeSeats]                  a count: the text poses a question about what it counts
 *     [mail.body, vip ? "gold" : "basic"]     a decision: a link in the text could tell which it was
 *     secretWord + (theySay ? "*" : "")       an outsider's pick: it pads closed text, whose length is then their count
 *
 * What found a mail, such as a search, is in the choice of all that is done with it. That alone is no news to its sender.
 */
import { countingAlong, isRuler } from "./counts.ts";
import type { Label } from "./label.ts";
import { asksAbout, posing } from "./mixing.ts";
import { type Operand, sayIn } from "./questions.ts";
import { join, PLAN, type Sources, withFlag } from "./sources.ts";
import { BUILT, CLOSED_COUNT, GROWN, KEPT, MEASURE, UNFAILED } from "./summary.ts";
import { beyond } from "./walk.ts";

/**
 * Whether a value of the plan's own tells of a private decision, whatever found the text beside it. A kept count has no
 * label of what it counts, nor has a word of what did not fail. And the record behind `customer.vip ? "gold" : "basic"` may also have given the search its address.
 */
export function tellsOfDecision({ raw, choice }: Operand): boolean {
  if (raw === undefined || typeof raw === "object") return false;
  if ((choice.trusted && !choice.public) || choice.flags & UNFAILED) return true;
  if (choice.flags & GROWN && (typeof raw === "number" || choice.built)) return true;
  // A position in one sender's mail is a measure too, but of their search.
  return (choice.flags & MEASURE) !== 0 && (choice.trusted || !isRuler(choice));
}

export class OwnParts {
  /** What the counts rest on. */
  private counts: Sources = PLAN;
  /** What picked the parts that an outsider has a say in, and how many picks the value holds. */
  private theirPicks: Sources = PLAN;
  private picks = 0;
  holdsDecision = false;

  /** `isTheirs` if the count asks as an outsider's text does (L15). It then has nothing to tell to itself. */
  addCount(choice: Sources, isTheirs = false): void {
    if (isTheirs && (choice.flags & CLOSED_COUNT) === 0) this.theirPicks = join(this.theirPicks, choice);
    else this.counts = join(this.counts, choice.trusted ? countingAlong(choice, choice) : choice);
  }

  /** Adds the plan's words as an outsider picked them, or data that such words have padded already. */
  addPick({ content, choice }: Label): void {
    if (content.written) this.theirPicks = join(this.theirPicks, choice);
    this.picks++;
  }

  /** L25. The choice of the whole value. One pick beside closed text is from the plan's menu, and several add up. */
  padded({ content, choice }: Label, found: Sources): Sources {
    const { theirPicks, picks } = this;
    if (theirPicks === PLAN) return choice;
    const asking = content.outsiderText && !choice.built ? sayIn(theirPicks, found) : theirPicks;
    return asksAbout(asking, content) ? withFlag(choice, picks > 1 ? KEPT | MEASURE : BUILT) : choice;
  }

  /** L26. The content of the whole value, with the question that its text poses about the counts. */
  counted(content: Sources, found: Sources): Sources {
    const { counts, theirPicks } = this;
    const all = theirPicks.built && !content.trusted ? join(counts, theirPicks) : counts;
    if (!asksAbout(content, all)) return content;
    // What found the text is news after all, if that is what was counted.
    const news = counts.flags & CLOSED_COUNT ? all : beyond(all, join(found, content));
    return asksAbout(content, news) ? posing(content, news.readers) : content;
  }
}
