/**
 * Finds the outsiders whose text is in a set of sources.
 *
 * A ranking of 10,000 mails can decide each of 1,000 calls, and a digest can gain a sender with every call. Listing them
 * on each row would make the log grow with the square of the run. So each node of the run's graph of sources is looked
 * at once, and is given a short list. When a list has too many senders they become a **group**, which is stored once and
 * takes their place. Too many groups of one level become a group of the next, so a sender is a few steps from any row.
 */
import { randomUUID } from "node:crypto";
import { type Author, recordsIn, type Sources } from "../../../interpreter/index.ts";
import type { Sender } from "../../client/schemas/audit.ts";
import { MEMBER_PREFIX, term, termsOfSender } from "./terms.ts";

const MOST_OF_ONE_LEVEL = 8;

/** A sender, whose level is 0, or a group. A run has one object for each. */
export interface Decider {
  readonly level: number;
  readonly id: string;
  readonly sender?: Sender;
}

export interface GroupRow {
  readonly group_id: string;
  readonly senders: readonly Sender[];
  readonly terms: readonly string[];
}

type Deciders = readonly Decider[];

const NOBODY: Deciders = [];

export const sendersIn = (deciders: Deciders): Sender[] => deciders.flatMap(({ sender }) => sender ?? []);

export const termsOf = (deciders: Deciders): string[] =>
  deciders.flatMap(({ id, sender }) => (sender ? termsOfSender(sender) : term("group", id)));

/** The authors of a node's own text: a record's, a stored value's, or what the extractor wrote from mere addresses. */
function authorsOf(node: Sources): Author[] {
  const { origin } = node;
  if (!origin || (node.left && (origin.kind !== "variable" || node.left.outsiderText))) return [];
  return node.author ? [node.author] : recordsIn(node).flatMap(({ author }) => author ?? []);
}

/** One way to read the graph. `own` gives a node's list, or nothing if it is that of its operands. */
interface Reading {
  readonly known: WeakMap<Sources, Deciders>;
  own(node: Sources): Deciders | undefined;
}

export class DeciderFinder {
  readonly #senderOf: (author: Author) => Sender | undefined;
  readonly #onGroup: (group: GroupRow) => void;
  readonly #made = new Map<string, Decider>();

  readonly #text: Reading = {
    known: new WeakMap(),
    own: (node) => {
      if (!node.outsiderText) return NOBODY;
      const authors = authorsOf(node);
      return authors.length > 0 ? this.union(authors.map((author) => this.#listOf(author))) : undefined;
    },
  };

  /** A steered source that is made from nothing is a record that a question found, and not the question. */
  readonly #questions: Reading = {
    known: new WeakMap(),
    own: (node) => {
      const { origin } = node;
      if (!node.answersOutsider || (origin?.kind === "record" && !node.left)) return NOBODY;
      return origin && this.textIn(node);
    },
  };

  /** `senderOf` gives nothing for an author who is no outsider. */
  constructor(senderOf: (author: Author) => Sender | undefined, onGroup: (group: GroupRow) => void) {
    this.#senderOf = senderOf;
    this.#onGroup = onGroup;
  }

  textIn(set: Sources): Deciders {
    return this.#read(set, this.#text);
  }

  /** Only those whose text went into something steered. */
  questionsIn(set: Sources): Deciders {
    return this.#read(set, this.#questions);
  }

  union(lists: readonly Deciders[]): Deciders {
    return lists.reduce((all, list) => {
      if (all.length === 0) return list;
      const added = list === all ? NOBODY : list.filter((decider) => !all.includes(decider));
      return added.length === 0 ? all : this.#shortened(all.concat(added));
    }, NOBODY);
  }

  /** The graph can be deeper than the call stack. */
  #read(set: Sources, { known, own }: Reading): Deciders {
    const waiting = [set];
    for (let node = waiting.at(-1); node !== undefined; node = waiting.at(-1)) {
      let list = known.get(node) ?? own(node);
      if (!list) {
        const operands = [node.left, node.right].filter((operand) => operand !== undefined);
        const unread = operands.filter((operand) => !known.has(operand));
        waiting.push(...unread);
        if (unread.length > 0) continue;
        list = this.union(operands.map((operand) => known.get(operand) ?? NOBODY));
      }
      known.set(node, list);
      waiting.pop();
    }
    return known.get(set) ?? NOBODY;
  }

  #shortened(list: Decider[]): Deciders {
    if (list.length <= MOST_OF_ONE_LEVEL) return list;
    const counts: number[] = [];
    for (const { level } of list) counts[level] = (counts[level] ?? 0) + 1;
    const level = counts.findIndex((count) => count > MOST_OF_ONE_LEVEL);
    if (level < 0) return list;
    const members = list.filter((decider) => decider.level === level).slice(0, MOST_OF_ONE_LEVEL);
    const group = this.#groupOf(members, level + 1);
    return this.#shortened([...list.filter((decider) => decider !== group && !members.includes(decider)), group]);
  }

  #once(name: string, make: () => Decider): Decider {
    const decider = this.#made.get(name) ?? make();
    this.#made.set(name, decider);
    return decider;
  }

  #listOf(author: Author): Deciders {
    const sender = this.#senderOf(author);
    if (!sender) return NOBODY;
    const id = `${sender.hash} ${sender.verified}`;
    return [this.#once(id, () => ({ level: 0, id, sender }))];
  }

  #groupOf(members: Deciders, level: number): Decider {
    return this.#once(String(members.map(({ id }) => id).sort()), () => {
      const id = randomUUID();
      const terms = [...new Set(termsOf(members))].map((each) => MEMBER_PREFIX + each);
      this.#onGroup({ group_id: id, senders: sendersIn(members), terms });
      return { level, id };
    });
  }
}
