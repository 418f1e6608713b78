/**
 * L25. What many decisions have rested on, kept only as far as it says who asks and what is closed to them.
 *
 * A loop over 10,000 mails adds each of them. After the first few, the set says "several outsiders' text, which only the user
 * may read". No other mail could change that, so the rest are left out and the loop makes no more nodes.
 */
import { commonCall } from "./provenance.ts";
import { covers } from "./readers.ts";
import { join, PLAN, type Sources } from "./sources.ts";
import { type Identity, SEVERAL, STRICTEST, sameRecord, TEXT } from "./summary.ts";

/** A join that leaves out a part which says nothing new, so that a long loop adds no nodes. */
export function widened(set: Sources, part: Sources): Sources {
  if (part === PLAN) return set;
  if (set === PLAN || (part.flags & ~set.flags & TEXT) !== 0 || commonCall(set.call, part.call) !== set.call)
    return join(set, part);
  return set.known === STRICTEST || set === part || saysNoLess(set, part) ? set : join(set, part);
}

const standsFor = (record: Identity | undefined, other: Identity | undefined): boolean =>
  record === SEVERAL || other === undefined || sameRecord(record, other);

/** Whether `part` would change nothing that `asksAbout` looks at. Its own summary is not worked out unless that can matter. */
function saysNoLess({ summary }: Sources, part: Sources): boolean {
  const { readers, privateRecord, askers, textRecord, textReaders } = summary;
  if (readers.length > 0 && !covers(part.readers, readers)) return false;
  if (privateRecord !== SEVERAL && !standsFor(privateRecord, part.summary.privateRecord)) return false;
  if (!part.outsiderText) return true;
  if (!covers(askers, part.askers) || !standsFor(textRecord, part.summary.textRecord)) return false;
  return textRecord === SEVERAL || covers(textReaders, part.summary.textReaders);
}

let lastId = 0;

export class Grounds {
  all: Sources = PLAN;
  /** Those of them that hold an outsider's text. */
  theirs: Sources = PLAN;
  /** Marks the sets that are in already. */
  private readonly id = ++lastId;

  add(set: Sources): void {
    if (set.inGrounds === this.id || set.empty) return;
    set.inGrounds = this.id;
    this.all = widened(this.all, set);
    if (set.outsiderText) this.theirs = widened(this.theirs, set);
  }

  include({ theirs, all }: Grounds): void {
    this.add(theirs);
    this.all = widened(this.all, all);
  }
}
