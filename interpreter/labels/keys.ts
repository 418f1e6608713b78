/**
 * L11. What a look-up rests on. `table[key]` compares the key with every key of the table, and an index with its length, so
 * an outsider's key asks what `===` would:
 *
 *     new Set(privateWords).has(theirWord)            about the keys
 *     new Set([rich ? "a" : "b"]).has(theirWord)      about what picked them
 */

import { isOpenData } from "./counts.ts";
import { bothSets, FROM_PLAN, type Label, labelOf } from "./label.ts";
import { askingAs, asksAbout, asksLoosely, joinContent, read, steer } from "./mixing.ts";
import { commonCall, SEVERAL_CALLS } from "./provenance.ts";
import { type Operand, questionsBetween, writtenContent } from "./questions.ts";
import { covers, isPublic } from "./readers.ts";
import { join, PLAN, type Sources, withoutFlag } from "./sources.ts";
import { CLOSED_COUNT } from "./summary.ts";
import { countedContent } from "./sums.ts";
import { beyond } from "./walk.ts";

/** L15. A list that the plan filled at an outsider's word has a length of their making. */
function lengthContent({ content, choice }: Label): Sources {
  const counted = countedContent({ raw: 0, content, choice });
  return content.written && choice.outsiderText ? askingAs(counted, choice) : counted;
}

/** L15. An open list that an outsider picked, through `via`, is as a number of theirs to whatever is looked for in it. */
export const askedByPickedList = ({ content }: Label, via: Sources, sought: Operand): Sources =>
  via.outsiderText && isOpenData(content) ? questionsBetween({ raw: 0, content, choice: via }, sought) : PLAN;

/** A record that a run wrote can bring another tool's data into the call. A forger is not excused that. */
const areOfOneCall = (asking: Sources, key: Label, picks: Sources): boolean =>
  commonCall(asking.call, picks.call) !== SEVERAL_CALLS &&
  (!isPublic(asking.askers) || covers(key.choice.tools, picks.tools));

/**
 * L11. Whether a key asks about what picked the entries. What picked the key too is no news: every value of a mail that
 * a search found has that search in its choice. Nor are other mails of that search, as in `counts[kind]++`.
 */
function asksWhatPicked(asking: Sources, key: Label, { choice }: Label): boolean {
  if (!asking.outsiderText || choice.public) return false;
  if (choice.outsiderText && key.choice.readers.length === 0 && areOfOneCall(asking, key, choice)) return false;
  const news = beyond(choice, bothSets(key));
  // A forger says who may read their mail, so its readers excuse nothing.
  return asksAbout(asking, news) || (isPublic(news.askers) && asksLoosely(asking, news));
}

/** L11. What a decision rests on when it looks a key or an index up in a container with this shape. */
export function asKeyIn(key: Operand, shape: Label): Sources {
  const isIndex = typeof key.raw === "number";
  // An index that walks a list which outsiders picked has their text in its choice for that reason alone. A position in a
  // private list does not walk one that they wrote.
  const isForeign = (key.choice.flags & CLOSED_COUNT) !== 0 && shape.content.outsiderText;
  const walksList = isIndex && !isForeign && shape.choice.outsiderText && beyond(bothSets(shape), key.choice).public;
  const asking = walksList ? key.content : writtenContent(key);
  const entries = isIndex ? lengthContent(shape) : shape.content;
  const meeting = joinContent(asking, entries);
  const asked = asksWhatPicked(asking, key, shape) ? steer(join(meeting, shape.choice)) : read(meeting);
  const counted = walksList ? PLAN : questionsBetween(key, labelOf(entries, shape.choice));
  // L26: the mail in `mails[i]` is no count, and nor is what the plan works out from it.
  const picking = shape.content.public ? key.choice : withoutFlag(key.choice, CLOSED_COUNT);
  return join(join(asked, counted), join(shape.choice, picking));
}

const isSameLabel = (a: Label, b: Label): boolean => a.content === b.content && a.choice === b.choice;

/** The latest look-up. `counts.set(key, counts.get(key) + 1)` puts one question twice, and gets one answer. */
export class LatestLookUp {
  private key: Operand = FROM_PLAN;
  private shape: Label = FROM_PLAN;
  private selector: Sources = PLAN;

  /** As `asKeyIn`. */
  of(key: Operand, shape: Label): Sources {
    if (!isSameLabel(key, this.key) || typeof key.raw !== typeof this.key.raw || !isSameLabel(shape, this.shape)) {
      this.selector = asKeyIn(key, shape);
      this.key = key;
      this.shape = labelOf(shape.content, shape.choice);
    }
    return this.selector;
  }
}
