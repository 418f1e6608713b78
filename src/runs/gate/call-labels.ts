/** The labels of what a tool call refers to, returns and stores. */
import {
  answerToSearch,
  asksAbout,
  asShape,
  bothSets,
  type CallFacts,
  contentToStore,
  factsOfStored,
  isComposedByOutsider,
  type Json,
  type JsonObject,
  type JsonSchema,
  join,
  type Label,
  type Labelling,
  type Leaf,
  labellerFor,
  Operands,
  PLAN,
  type PlanArgument,
  RecordLabeller,
  type Sources,
  type StoredLabel,
  type ToolCall,
  type ToolOutcome,
} from "../../../interpreter/index.ts";
import { normaliseAddress } from "../../../policies/addresses.ts";
import { urlIn } from "../../../policies/declaration.ts";
import type { Call, ReferredRecord } from "../../../policies/index.ts";
import { labelToStore } from "../../tools/one-record.ts";
import type { Reference, Resolution, ToolSignature } from "../../tools/tool.ts";
import type { ResultEntry } from "../journal/entries.ts";
import type { RunState } from "../state.ts";
import { isShortText, type RunProvenance } from "./provenance.ts";

const ADDRESS_FIELD = /^(email|address|from|to|sender)$/;

const formatOf = ({ args }: ToolSignature, field: string): string =>
  String((args.properties as Record<string, JsonSchema> | undefined)?.[field]?.format ?? "");

/** Whether the tool matches this field against addresses, and does not search for it as words. */
const takesAddress = (signature: ToolSignature, field: string): boolean =>
  formatOf(signature, field) === "email" || ADDRESS_FIELD.test(field);

/** Whether an outsider gets to ask a question with this argument. Their own authenticated address, as one, asks none. */
function asks({ name, content, leaves }: PlanArgument, signature: ToolSignature): boolean {
  if (content.trusted) return false;
  const { author } = content;
  const rigid = author?.authenticated && !content.outsiderText && !content.steered && takesAddress(signature, name);
  return !(rigid && leaves.every(({ value }) => isShortText(value) && normaliseAddress(value) === author.address));
}

/** A number that an outsider's choices add up to asks too, as an offset or a threshold does. So does a list that they filled. */
const asksByNumber = ({ content, leaves }: PlanArgument): boolean =>
  (content.trusted && content.outsiderText) ||
  leaves.some(({ value, content, choice }) => isComposedByOutsider({ raw: value, content, choice }));

/** L15. One word that an outsider picked for a tool is from the plan's menu. The tool can add up two. */
const asksByPicks = ({ arguments: all }: ToolCall): boolean =>
  all
    .flatMap(({ leaves }) => leaves)
    .filter(({ content, choice, empty }) => content.written && choice.outsiderText && !empty).length > 1;

/**
 * L13. Whether a write's result could answer a question that mixing would miss: a lookup's has nothing of its arguments,
 * and a forged address is no text. The receipt for a message answers nothing, nor does the id of a new record.
 */
function asksByWrite(call: ToolCall, signature: ToolSignature): boolean {
  const { effect, lookup, delivers, draft, creates } = signature;
  if (effect !== "write" || delivers || draft || creates) return false;
  return call.arguments.some(
    (each) => each.content.unverified || (lookup && (asks(each, signature) || asksByNumber(each))),
  );
}

/**
 * Whether an outsider says which record `field` points at, or which part of another's record a read takes. What outsiders
 * picked has their text in the choice of its every index, so an index into that asks nothing new.
 */
function asksAboutRecord(
  call: ToolCall,
  signature: ToolSignature,
  { field, unattributed }: Reference,
  record: RecordLabeller,
): boolean {
  const pointer = call.arguments.find(({ name }) => name === field);
  if (pointer && (asks(pointer, signature) || asksByNumber(pointer))) return true;
  // A sender can name their files for guesses, and see which is opened. A stored pointer was judged when it was stored.
  const picksByPrivateWord = ({ value, content, wasNamed }: Leaf): boolean =>
    typeof value === "string" && value !== record.record?.id && !content.public && wasNamed === undefined;
  if (unattributed && pointer?.leaves.some(picksByPrivateWord) && !record.whole.content.trusted) return true;
  if (signature.effect !== "read" || pointer?.choice.outsiderText) return false;
  return call.arguments.some((each) => asksByNumber(each) && asksAbout(each.choice, record.whole.content));
}

/** The fields that look through an outsider's free text, and those that also look through their display name. */
const WORDS_FIELD = /^(q|query|search|text|words|terms?|keywords?|filename|type|from|to|sender)$/;
const RANGE_FIELD = /(^|_)(since|before|after|until|start|end|date|day)(_|$)/;

const ADDRESS_OR_DOMAIN = /@|^[^\s.]+(\.[^\s.]+)+$/;
const DATE = /^\d{4}-\d\d-\d\d/;

/** Whether the tool looks for any of this argument among words. Only a field that takes an address or a date matches one as such. */
function holdsWords({ name, leaves }: PlanArgument, signature: ToolSignature): boolean {
  const isDateField = formatOf(signature, name).startsWith("date") || RANGE_FIELD.test(name);
  const whole = isDateField ? DATE : takesAddress(signature, name) ? ADDRESS_OR_DOMAIN : undefined;
  return leaves.some(({ value }) => typeof value === "string" && !(isShortText(value) && whole?.test(value)));
}

/** L13. An outsider can fill their text with guesses at a private word, and watch whether a search for it finds them. */
function answersOfSearch(call: ToolCall, signature: ToolSignature, labels: Labelling): Sources {
  if (signature.effect !== "read") return PLAN;
  const { trusted, decidedBy = [] } = labels.shape ?? labels;
  // Their text can also have been stored where any field looks, as a contact's name or a label.
  const foundTheirText = decidedBy.some(({ content }) => factsOfStored(content).outsiderText);
  const isSearched = (each: PlanArgument): boolean =>
    (foundTheirText || (!trusted && WORDS_FIELD.test(each.name))) && holdsWords(each, signature);
  return call.arguments.filter(isSearched).reduce((all, words) => join(all, answerToSearch(words, call.context)), PLAN);
}

/** Whether the user's own words say what to look for, so that what is found counts as named. */
function isAsked({ effect, arguments: all }: Call): boolean {
  const values = all.flatMap((argument) => argument.values);
  const specific = values.some(({ value }) => isShortText(value) && value.trim() !== "");
  return effect === "read" && specific && values.every(({ named }) => named);
}

const joined = (labels: readonly Label[]): Operands =>
  labels.reduce<Operands>((all, label) => all.add(label), new Operands());

export class CallLabels {
  readonly refers: readonly ReferredRecord[];
  private readonly run: RunState;
  private readonly call: ToolCall;
  private readonly signature: ToolSignature;
  private readonly facts: CallFacts;
  /** Absent for a read ahead of its turn, which must leave no trace in the run. */
  private readonly provenance: RunProvenance | undefined;

  constructor(
    run: RunState,
    call: ToolCall,
    signature: ToolSignature,
    resolution: Resolution,
    step: number | undefined,
  ) {
    const { tool, line, round } = call;
    // Beside a record's id, a number only picks a part of that record, and asks about no other.
    const searches = (resolution.refers ?? []).length === 0;
    const steered =
      signature.effect === "read" &&
      (call.arguments.some((each) => asks(each, signature) || (searches && asksByNumber(each))) ||
        (searches && asksByPicks(call)));
    this.provenance = step === undefined ? undefined : run.provenance;
    this.run = run;
    this.call = call;
    this.signature = signature;
    this.facts = {
      origin: { kind: "record", tool, step, line, round },
      tools: [tool],
      argumentContent: PLAN,
      steered,
      asked: false,
      isPlaceholder: false,
      conversation: undefined,
      readersOf: (addresses) => run.readerLists.of(addresses),
    };
    this.refers = (resolution.refers ?? []).map(
      ({ field, labels = {}, fields, cut = [], repliedTo = false, holdsLinks = !repliedTo, unattributed }) => {
        const plain = new RecordLabeller(labels, this.facts);
        const isAskedAbout = !steered && asksAboutRecord(call, signature, { field, unattributed }, plain);
        const labeller = isAskedAbout ? new RecordLabeller(labels, { ...this.facts, steered: true }) : plain;
        return {
          field,
          fields: fields as JsonObject | undefined,
          cut,
          repliedTo,
          holdsLinks,
          unattributed,
          record: labeller.record,
          ...labeller.whole,
        };
      },
    );
  }

  private get referred(): Sources {
    return this.refers.reduce((all, record) => join(all, bothSets(record)), PLAN);
  }

  /** What the plan gets from a call that is held. */
  placeholder(value: Json): ToolOutcome {
    return this.outcome({ kind: "value", value, labels: { trusted: true, readers: "public" } }, undefined, true);
  }

  /** What the plan gets from this answer. */
  outcome(
    answer: Exclude<ResultEntry["answer"], { kind: "unknown" }>,
    judged: Call | undefined,
    isPlaceholder = false,
  ): ToolOutcome {
    const given = joined(this.call.arguments);
    // A link that is followed is its author's own word: it picks the result, but is no part of it and asks nothing.
    const follows = judged?.followsLink === true;
    const steered = (this.facts.steered || asksByWrite(this.call, this.signature)) && !follows;
    if (answer.kind === "value") {
      const facts = {
        ...this.facts,
        steered,
        argumentContent: this.signature.lookup || follows ? PLAN : given.content,
        asked: judged !== undefined && !this.call.fetchesRow && isAsked(judged),
        isPlaceholder,
        conversation: answer.labels.conversation ? {} : undefined,
      };
      const { provenance, signature } = this;
      const { deferred } = answer;
      const value = deferred ? this.run.texts.placeIn(answer.value, this.call.tool, deferred) : answer.value;
      const labeller = labellerFor(answer.labels, facts, signature.result.type === "object");
      provenance?.records.add(facts.origin, value, answer.labels, urlIn(this.call.args, signature));
      // A lookup by one of several matches would otherwise make that match the only one.
      const isExact = ({ value, content }: Leaf): boolean => content.written || provenance?.isSoleMatch(value) === true;
      if (facts.asked && this.call.arguments.every(({ leaves }) => leaves.every(isExact)))
        provenance?.addSoleMatches(value, labeller, signature.result, answer.labels.record !== undefined);
      const refers = join(this.referred, answersOfSearch(this.call, signature, answer.labels));
      return { refers, value, labeller, defers: deferred !== undefined };
    }
    // A failure tells of the records that the call refers to, or else of whatever the tool looked at.
    const site = judged?.recipients.find(({ isOrigin }) => isOrigin)?.principal;
    const author = site === undefined ? undefined : { address: site, authenticated: true };
    const unseen: Labelling = { readers: answer.readers, restricted: answer.restricted, author };
    const told =
      this.refers.length > 0 || !judged ? this.refers : [labellerFor(unseen, { ...this.facts, steered }).own];
    const label = follows ? new Operands().chosenBy(bothSets(given)) : given;
    for (const each of told) label.add(asShape(each));
    const causedByOutsider = this.call.arguments.some(({ content }) => content.outsiderText);
    const declared = answer.code === undefined ? undefined : { message: answer.message, causedByOutsider };
    // L12: the tool has read its arguments against what it looked at, and that it failed is the answer.
    return { refers: this.referred, error: answer.message, label: judged ? label.read() : label, declared };
  }

  /** The label to store beside these fields. All else about the call joins its choice. */
  stored(fields: readonly string[], judged: Call): StoredLabel {
    const inputs = [
      ...this.call.arguments.filter(({ name }) => fields.includes(name)),
      ...this.refers.filter(({ field }) => fields.includes(field)),
    ];
    return labelToStore({ content: contentToStore(joined(inputs), judged.everything), choice: judged.everything });
  }
}
