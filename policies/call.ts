/** A tool call as a policy sees it. */
import type { Json, JsonObject, Label, Leaf, RecordFacts, Source, Sources } from "../interpreter/index.ts";
import type { Declaration } from "./declaration.ts";
import type { DoneWrites } from "./stages.ts";
import type { Outcome } from "./verdict.ts";

/** A string, number, boolean or null inside an argument, a key that is made from data, or an empty container. */
export interface ArgumentValue extends Leaf {
  /** The user asked for this very value: the plan spells it out, or looked it up with no outsider's help. */
  readonly named: boolean;
  /** In a field that the tool declares in `picks`: a lookup returned this id, and the plan's own code picked it. */
  readonly picked: boolean;
}

/** One field of the tool's object. Its label joins everything inside it. */
export interface Argument extends Label {
  /** Safe to put in a reason: a name that is made from data is given as `(computed)`. */
  readonly name: string;
  readonly values: readonly ArgumentValue[];
  /** It holds recipients. */
  readonly isAudience: boolean;
  /** The tool declares it open to untrusted data. */
  readonly open: boolean;
}

/** A record that an argument points at, such as a forwarded mail. It counts as content, but never as raw. */
export interface ReferredRecord extends Label {
  readonly field: string;
  readonly record?: RecordFacts;
  /** The record's own fields, which an outsider may have written. Absent if its tool, or an older journal, gives none. */
  readonly fields?: JsonObject;
  /** The fields of which only the start is here. A rule that searches one cannot tell what the rest holds. */
  readonly cut: readonly string[];
  readonly repliedTo: boolean;
  /** The call sends it as it is, and it may hold a link. */
  readonly holdsLinks: boolean;
  /** The call sends a part of it, such as a file, as the user's own. */
  readonly unattributed?: boolean;
}

export interface Recipient extends Label {
  /** As the tool delivers to it. A mail address is normalised, and a URL is given as its origin. */
  readonly address: string;
  /** As readers and members are listed: the address, or an account such as `github:octo`. */
  readonly principal: string;
  readonly field: string;
  /** The other recipients do not see them. */
  readonly hidden: boolean;
  readonly isUser: boolean;
  /** A web origin, such as `https://news.example`. It is never inside, and one in a URL argument is no participant or colleague. */
  readonly isOrigin: boolean;
  readonly named: boolean;
  /** In one of the user's own domains. */
  readonly inside: boolean;
  /** A member of the record being answered, or of one that this address came out of. */
  readonly participant: boolean;
  /** The authenticated authors of those records whose colleague this is. */
  readonly colleagueOf: readonly string[];
}

export interface EarlierCall {
  readonly tool: string;
  readonly args: Json;
  readonly outcome: Outcome;
  readonly audience: readonly string[] | "public";
  /** The tool ran, and answered without an error. */
  readonly tookEffect: boolean;
  /** It waits for the user's approval. */
  readonly held: boolean;
}

export interface Call<Args = Json> {
  readonly tool: string;
  readonly declares: Declaration;
  readonly effect: "read" | "write";
  /** The user reads it before its audience does. */
  readonly draft: boolean;
  readonly args: Args;
  readonly arguments: readonly Argument[];
  /** The argument with this name, if the plan gave it. */
  argument(name: string): Argument | undefined;
  readonly refers: readonly ReferredRecord[];
  /** Whether everyone sees the call. If so, `recipients` is empty. */
  readonly public: boolean;
  /** Who will really see it, defaults resolved. */
  readonly recipients: readonly Recipient[];
  /** It is a read whose only argument is a URL, which was made from one record and is one of that record's own links. */
  readonly followsLink: boolean;
  /** The links that the runtime finds in the text of this source's record. None, if this run did not read that text. */
  linksOf(source: Source): ReadonlySet<string>;
  /** Whether the plan spells this address or domain out, or a lookup in the user's own words found it alone. */
  names(principal: string): boolean;
  /**
   * What the call sends: the content of the records it refers to, and of every argument but the recipients. A URL is
   * content too, unless the call follows a link.
   */
  readonly content: Sources;
  /** What decided that the call happens. */
  readonly context: Sources;
  /** Every source of the call: content, choice and context, recipients included. */
  readonly everything: Sources;
  /** The run's earlier calls. A read whose rules ask for them is not started ahead of its turn. */
  readonly earlier: readonly EarlierCall[];
  /** P10 is in force: an outsider's text had a say in how one of the run's earlier plans ended. */
  readonly isPlannedByOutsider: boolean;
  readonly doneWrites: DoneWrites;
  /** The words that the plan spells out, such as its links. */
  readonly planWords: ReadonlySet<string>;
  /** All normalised. `domains` count as inside, and `sharedProviders` are those that the tenant has added. */
  readonly user: {
    readonly address: string;
    readonly domains: readonly string[];
    readonly sharedProviders?: readonly string[];
  };
}

/** The arguments of each tool, by name, which is how `rule` types a call. Augment it to add your own tools. */
// biome-ignore lint/suspicious/noEmptyInterface: packs augment it.
export interface ToolArguments {}
