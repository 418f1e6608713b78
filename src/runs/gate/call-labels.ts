/** The labels of what a tool call refers to, returns and stores. */
import {
  asShape,
  bothSets,
  type CallFacts,
  type Label,
  type Labelling,
  labellerFor,
  Operands,
  PLAN,
  type PlanArgument,
  RecordLabeller,
  type Sources,
  type StoredLabel,
  storeLabel,
  type ToolCall,
  type ToolOutcome,
  union,
} from "../../../interpreter/index.ts";
import { normaliseAddress } from "../../../policies/addresses.ts";
import type { Call, ReferredRecord } from "../../../policies/index.ts";
import type { Resolution, ToolSignature } from "../../tools/tool.ts";
import type { ResultEntry } from "../journal.ts";
import type { RunState } from "../state.ts";

/** Reading a string makes V8 copy it, so a text that grows between calls is never read here. */
const isShortText = (value: unknown): value is string => typeof value === "string" && value.length <= 1000;

/** Whether an outsider gets to ask a question with this argument. Giving their own authenticated address asks none. */
function asks({ content, leaves }: PlanArgument): boolean {
  if (content.trusted) return false;
  const { author } = content;
  const rigid = author?.authenticated && !content.outsiderText && !content.steered;
  return !(rigid && leaves.every(({ value }) => isShortText(value) && normaliseAddress(value) === author.address));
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
  private readonly call: ToolCall;
  private readonly signature: ToolSignature;
  private readonly facts: CallFacts;

  constructor(
    run: RunState,
    call: ToolCall,
    signature: ToolSignature,
    resolution: Resolution,
    step: number | undefined,
  ) {
    const { tool, line } = call;
    const steered = signature.effect === "read" && call.arguments.some(asks);
    this.call = call;
    this.signature = signature;
    this.facts = {
      origin: { kind: "record", tool, step, line },
      tools: [tool],
      echoes: PLAN,
      steered,
      asked: false,
      readersOf: (addresses) => run.readersOf(addresses),
    };
    this.refers = (resolution.refers ?? []).map(({ field, labels = {}, repliedTo = false }) => {
      const pointedByOutsider = call.arguments.some((argument) => argument.name === field && asks(argument));
      const labeller = new RecordLabeller(labels, { ...this.facts, steered: steered || pointedByOutsider });
      return { field, repliedTo, record: labeller.record, ...labeller.whole };
    });
  }

  private get referred(): Sources {
    return this.refers.reduce((all, record) => union(all, bothSets(record)), PLAN);
  }

  /** What the plan gets from this answer. */
  outcome(answer: Exclude<ResultEntry["answer"], { kind: "unknown" }>, judged: Call | undefined): ToolOutcome {
    const given = joined(this.call.arguments);
    if (answer.kind === "value") {
      const facts = {
        ...this.facts,
        echoes: this.signature.lookup ? PLAN : given.content,
        asked: judged !== undefined && isAsked(judged),
      };
      return {
        refers: this.referred,
        value: answer.value,
        labeller: labellerFor(answer.labels, facts, this.signature.result.type === "object"),
      };
    }
    // A failure tells of the records that the call refers to, or else of whatever the tool looked at.
    const unseen: Labelling = { readers: answer.readers };
    const told = this.refers.length > 0 || !judged ? this.refers : [labellerFor(unseen, this.facts).own];
    for (const label of told) given.add(asShape(label));
    return { refers: this.referred, error: answer.message, label: given };
  }

  /** The label to store beside these fields. All else about the call joins its choice. */
  stored(fields: readonly string[], judged: Call): StoredLabel {
    const made = [
      ...this.call.arguments.filter(({ name }) => fields.includes(name)),
      ...this.refers.filter(({ field }) => fields.includes(field)),
    ];
    return storeLabel({ content: joined(made).content, choice: judged.everything });
  }
}
