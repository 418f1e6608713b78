/**
 * L25. A tool's table as a ruler between an outsider's text and closed data.
 *
 *     catalog.some((row) => row.sku === theirSku && row.price < limit)
 *
 * Neither test holds both, yet by ordering ever dearer items a sender searches for the limit. So the run remembers what rows
 * have been compared with, be it by the extractor, and whose text had a say in a loop over them.
 * Two outsiders' texts meet only within one loop, since plans look each mail's order up in turn.
 */
import { isOpenData } from "./counts.ts";
import { type Grounds, widened } from "./grounds.ts";
import { asksAbout } from "./mixing.ts";
import { join, PLAN, type Sources } from "./sources.ts";

export class Tables {
  /** The outsiders' text that open data has met anywhere, and all else that it has met in a loop over a table. */
  private theirs: Sources = PLAN;
  private ours: Sources = PLAN;

  fork(): Tables {
    return Object.assign(new Tables(), this);
  }

  /** Call when trusted data meets `other`. `inLoop` is there in a loop over a table. Returns the question so far, or `PLAN`. */
  compare(row: Sources, other: Sources, inLoop: Grounds | undefined): Sources {
    inLoop?.add(other);
    if (inLoop !== undefined && asksAbout(inLoop.theirs, inLoop.all)) return inLoop.all;
    if (!isOpenData(row)) return PLAN;
    if (other.outsiderText) this.theirs = widened(this.theirs, other);
    else if (inLoop !== undefined) this.ours = widened(this.ours, other);
    return asksAbout(this.theirs, this.ours) ? join(this.theirs, this.ours) : PLAN;
  }
}
