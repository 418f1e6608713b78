/**
 * Who is behind a call. Its row names the record that it acts on with that record's **sender**, and apart from that the
 * outsiders whose text **decided** it. When a stranger's mail gets a bank's warning archived, the bank is the sender and
 * the stranger decided.
 */
import type { Author, Sources } from "../../../interpreter/index.ts";
import { normaliseAddress } from "../../../policies/addresses.ts";
import type { Sender } from "../../client/schemas/audit.ts";
import type { Influences, VerdictEntry } from "../../runs/journal/entries.ts";
import { siteOf } from "../../runs/journal/trace.ts";
import type { Sql } from "../../storage/index.ts";
import { type Decider, DeciderFinder, type GroupRow, sendersIn, termsOf } from "./deciders.ts";
import type { AuditMac } from "./keys.ts";
import { storableText } from "./storable.ts";
import { termsOfSender } from "./terms.ts";

/**
 * In STRICT a call's context is all that its run has ever looked at, so in a loop it holds every earlier mail. It counts
 * only where a rule that fired goes by it: by what is steered in it, or by the whole of it.
 */
const RULES_ON_QUESTIONS = ["P5", "P8", "steered-sent"];
const RULES_ON_CONTEXT = ["P6", "P10", "sealed"];

export const hashOfSender = (mac: AuditMac, address: string): string =>
  mac("sender", address.includes("@") ? normaliseAddress(address) : address).toString("hex", 0, 16);

/** What a run's rows need to know of it. */
export interface AuditedRun {
  readonly mac: AuditMac;
  readonly user: string;
  /** The mail that the request is about. */
  readonly mail?: { readonly id: string; readonly author: Author };
}

interface Subject {
  readonly kind?: string;
  readonly id?: string;
  readonly author?: Author;
}

export interface Parties {
  readonly record: Pick<Subject, "kind" | "id">;
  readonly sender?: Sender;
  readonly decidedBy: Sender[];
  /** The one domain that the call can be put down to, if there is one. */
  readonly attributed?: Omit<Sender, "hash">;
  readonly terms: string[];
}

export async function readAuthor(sql: Sql, mailId: string): Promise<Author | undefined> {
  const [row] = await sql.query<{ content: string; authenticated: boolean }>(
    "SELECT coalesce(content_without_body, content) AS content, authenticated FROM mail WHERE id = $1",
    [mailId],
  );
  return row && { address: JSON.parse(row.content).from, authenticated: row.authenticated };
}

function soleDomainOf(deciders: readonly Decider[]): Parties["attributed"] {
  const domain = deciders[0]?.sender?.domain;
  if (!domain || deciders.some(({ sender }) => sender?.domain !== domain)) return undefined;
  return { domain, verified: deciders.every(({ sender }) => sender?.verified) };
}

export class PartyFinder {
  readonly #run: AuditedRun;
  readonly #deciders: DeciderFinder;
  readonly #hashes = new Map<string, string>();

  constructor(run: AuditedRun, onGroup: (group: GroupRow) => void) {
    const isUser = ({ address, authenticated }: Author): boolean => authenticated && address === run.user;
    this.#run = run;
    this.#deciders = new DeciderFinder((author) => (isUser(author) ? undefined : this.#senderOf(author)), onGroup);
  }

  /** A P1 block comes before any argument is known, and has no influences. */
  of(verdict: VerdictEntry, influences?: Influences): Parties {
    const { kind, id, author } = this.#subjectOf(verdict, influences) ?? {};
    const sender = author && this.#senderOf(author);
    const [writers, all] = influences ? this.#decidersOf(verdict, influences) : [[], []];
    // A call that reaches nobody gains its record's sender nothing. If others had a say, that sender is their victim.
    const suspects = (deciders: readonly Decider[]): readonly Decider[] => {
      const others = deciders.filter((decider) => !sender || decider.sender?.hash !== sender.hash);
      return verdict.audience.length === 0 && others.length > 0 ? others : deciders;
    };
    return {
      record: { kind, id },
      sender,
      decidedBy: sendersIn(all),
      attributed: soleDomainOf(suspects(writers.length > 0 && verdict.audience.length > 0 ? writers : all)),
      terms: [...(sender ? termsOfSender(sender) : []), ...termsOf(all)],
    };
  }

  /** The record that an argument points at, or else the one that the arguments are made from, or else the request's. */
  #subjectOf({ sourceEmailId }: VerdictEntry, influences?: Influences): Subject | undefined {
    if (influences?.refersTo) return influences.refersTo;
    if (influences && !influences.content.trusted) {
      const { author, summary } = influences.content;
      return { kind: summary.untrustedRecord?.kind, id: summary.untrustedRecord?.id, author };
    }
    const { mail } = this.#run;
    return mail && mail.id === sourceEmailId?.toLowerCase() ? { kind: "mail", ...mail } : undefined;
  }

  /** Those who wrote what is in the arguments, and then all who had a say. */
  #decidersOf({ findings }: VerdictEntry, influences: Influences): [readonly Decider[], readonly Decider[]] {
    const finder = this.#deciders;
    const fired = (rules: readonly string[]): boolean => findings.some(({ rule }) => rules.includes(rule));
    const textIn = (sets: readonly Sources[]): readonly Decider[] =>
      finder.union(sets.map((set) => finder.textIn(set)));
    const writers = textIn(influences.arguments.map(({ content }) => content));
    const choosers = textIn([...influences.arguments.map(({ choice }) => choice), influences.conditions]);
    const askers = fired(RULES_ON_QUESTIONS) ? finder.questionsIn(influences.context) : [];
    const earlier = fired(RULES_ON_CONTEXT) ? finder.textIn(influences.context) : [];
    return [writers, finder.union([earlier, askers, choosers, writers])];
  }

  #senderOf({ address, authenticated }: Author): Sender {
    const hash = this.#hashes.get(address) ?? hashOfSender(this.#run.mac, address);
    this.#hashes.set(address, hash);
    return { hash, domain: storableText(siteOf(address), 255) || null, verified: authenticated === true };
  }
}
