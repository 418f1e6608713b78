/**
 * A run's journal: every answer that it got from outside, and every verdict. Entries are plain JSON and are only ever
 * appended. `step` is a call's position among the run's tool and `extract()` calls, counted from 0 across its plans; a
 * later entry for a step replaces an earlier one of the same type.
 *
 * Each entry is stated once, as a schema. Its type, the check of a journal file and its step in the API's trace all
 * come from that. To add one, list it in `JournalEntry`: a trace shows only its `type` until more is picked for it.
 */
import { z } from "zod";
import type { Labelling, RecordFacts } from "../../../interpreter/labels/facts.ts";
import type { Label } from "../../../interpreter/labels/label.ts";
import type { Sources } from "../../../interpreter/labels/sources.ts";
import type { ExtractAnswer } from "../../models/roles.ts";
import { DELIVERY_STATES } from "../../tools/delivery.ts";
import type { Resolution } from "../../tools/tool.ts";
import type { KeptValue } from "../conversation/kept.ts";
import type { StoredVariable } from "../run.ts";
import { ceilings, date } from "../settings.ts";
import {
  anyObject,
  type Described,
  effect,
  findings,
  json,
  listOf,
  outcome,
  policyVersion,
  position,
  readers,
  text,
  texts,
  trustEntry,
  typedAs,
} from "./fields.ts";

/** Which of the run's plans a `line` is in, if not the first. A later plan can call an earlier one's function. */
const round = position.optional();

export const PlanEntry = z.object({
  type: z.literal("plan"),
  /** Which of the run's plans it is, from 0. */
  round: position,
  source: text,
  /** Seeds `Math.random`. */
  seed: z.int(),
  /** Where the plan before it stopped, with `replan` or an error's code, and whether P10 holds for this one. */
  after: z.object({ code: text, round: position, line: position, needsApproval: z.boolean() }).optional(),
});
export type PlanEntry = Described<typeof PlanEntry>;

const storedSources = z.object({ flags: position, readers, askers: readers, steeredReaders: readers, tools: texts });
const variable = typedAs<StoredVariable>(
  z.object({ id: text, schema: anyObject, label: z.object({ content: storedSources, choice: storedSources }) }),
);

/** A stored variable that the request named. */
export const InputEntry = z.object({ type: z.literal("input"), variable });
export type InputEntry = Described<typeof InputEntry>;

/** A value of an earlier turn's, which a plan named. */
export const CarriedEntry = z.object({
  type: z.literal("carried"),
  turn: position,
  name: text,
  kept: typedAs<KeptValue>(z.looseObject({ carried: z.looseObject({ sets: anyObject, history: z.int() }) })),
});
export type CarriedEntry = Described<typeof CarriedEntry>;

const facts = { trusted: z.boolean(), raw: z.boolean(), steered: z.boolean(), public: z.boolean() };

/** One source, by id and never by value. */
export const SourceTrace = z.object({
  /** A variable's id, or `s` and a number that is unique in the run. */
  id: text,
  kind: z.enum(["secret", "record", "variable", "steered", "stored"]),
  tool: text.optional(),
  record: z.object({ kind: text, id: text }).optional(),
  fields: texts.optional(),
  /** The step and line that brought it into the run. */
  step: z.number().optional(),
  line: z.number().optional(),
  round,
  /** In their place: the earlier turn that brought it into the conversation, from 0. */
  turn: position.optional(),
  /** The domain of its author, or the origin that wrote it. */
  senderDomain: text.optional(),
  ...facts,
});
export type SourceTrace = Described<typeof SourceTrace>;

/** A set of sources, by id and never by value. It lists the latest few, and `more` says that there are others. */
export const SourcesTrace = z.object({ ...facts, sources: listOf(SourceTrace), more: z.boolean() });
export type SourcesTrace = Described<typeof SourcesTrace>;

/** Where a value came from. It holds no values, so it may be kept after they expire and shown to the CISO. */
export const LabelTrace = z.object({ content: SourcesTrace, choice: SourcesTrace });
export type LabelTrace = Described<typeof LabelTrace>;

/** Why an extraction has no answer, other than "not enough information". */
export const EXTRACTION_FAILURES = [
  "model-refused",
  "model-cut-off",
  "model-input-too-long",
  "model-malformed",
] as const;
export type ExtractionFailure = (typeof EXTRACTION_FAILURES)[number];

export const ExtractionEntry = z.object({
  type: z.literal("extraction"),
  step: position,
  line: position,
  round,
  /** SHA-256 of the request. */
  digest: text,
  variableId: text,
  /** Absent when the extractor had not enough information, or there is a `failure`. */
  variable: variable.optional(),
  failure: z.enum(EXTRACTION_FAILURES).optional(),
  sourceEmailId: text.optional(),
  /** What it was made from. */
  trace: LabelTrace,
});
export type ExtractionEntry = Described<typeof ExtractionEntry>;

type EarlyAnswer = ExtractAnswer | { readonly kind: "failed"; readonly failure: ExtractionFailure };

/** What the extractor had answered ahead of the run when it stopped. A resumed run does not pay for these again. */
export const UnusedAnswersEntry = z.object({
  type: z.literal("unused-answers"),
  answers: listOf(z.object({ digest: text, attempt: position, answer: typedAs<EarlyAnswer>(anyObject) })),
});
export type UnusedAnswersEntry = Described<typeof UnusedAnswersEntry>;

/** A holder of a role, other than the run's user, has approved the call. */
const signatures = listOf(z.object({ role: text, by: text }));

/** What was decided about a call, by the rules and by the user. */
export const Ruling = z.object({
  outcome,
  /** The rule that decided the outcome, and its reason. */
  rule: text.optional(),
  reason: text.optional(),
  /** What every rule that did not simply allow the call had to say. */
  findings,
  approvable: z.boolean(),
  policy: policyVersion,
  /** The `ciso_audit_id` of each trust-list entry that lifted P2. Absent when there was no bypass. */
  bypass: texts.optional(),
  /** Those entries themselves, for a replay. */
  trustList: listOf(trustEntry).optional(),
  /** Not performed: it waits for a decision, or was `skipped`. */
  held: z.boolean().optional(),
  /** It never will be. Someone `denied` it, or it was `dropped` after a denial since it is not what was approved. */
  skipped: z.enum(["denied", "dropped"]).optional(),
  /** The approval that decided it. */
  approvalId: text.optional(),
  signatures: signatures.optional(),
  /** An earlier entry already gave this verdict, as for a read that ran ahead of its turn. This one gets no audit row. */
  repeats: z.boolean().optional(),
});
export type Ruling = Described<typeof Ruling>;

const resolution = typedAs<Resolution>(
  z.object({
    recipients: z.array(z.object({ field: text, address: text })).optional(),
    refers: z
      .array(
        z.object({ field: text, labels: anyObject.optional(), fields: anyObject.optional(), cut: texts.optional() }),
      )
      .optional(),
  }),
);

/** Where an extracted recipient stands in a record that it was made from. With no `excerpt`, it stands in none of them. */
export const AddressPlace = z.object({
  address: text,
  kind: text.optional(),
  id: text.optional(),
  author: text.optional(),
  verified: z.boolean().optional(),
  field: text.optional(),
  excerpt: z.object({ before: text, match: text, after: text }).optional(),
});
export type AddressPlace = Described<typeof AddressPlace>;

/** One row of `camel_audit_log`. Only `args`, `edit`, `sent`, `audience`, `resolution`, `addresses` and `restrictedTo` hold values. */
export const VerdictEntry = z.object({
  type: z.literal("verdict"),
  ...Ruling.shape,
  /** Absent for a P1 block, which comes before anything runs, and for a read that ran ahead of its turn. */
  step: position.optional(),
  line: position.optional(),
  round,
  tool: text,
  effect,
  /** For a write that is made: when it began. */
  at: date.optional(),
  /** As the plan gave them. */
  args: json,
  /** As the user changed them. */
  edit: json.optional(),
  /** As the tool gets them, when that differs from the plan's. */
  sent: json.optional(),
  audience: readers,
  resolution,
  /** For a call that someone is to decide. */
  addresses: listOf(AddressPlace).optional(),
  /** For one that needs an approver, and holds a restricted record: who may be shown it. */
  restrictedTo: texts.optional(),
  variables: texts,
  sourceEmailId: text.optional(),
  trace: z.object({ args: z.record(text, LabelTrace), context: SourcesTrace }),
});
export type VerdictEntry = Described<typeof VerdictEntry>;

const deferredField = z.object({
  path: z
    .array(z.union([text, position]))
    .min(1)
    .readonly(),
  key: text,
  length: z.number(),
});

const answer = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("value"),
    value: json,
    labels: typedAs<Labelling>(anyObject),
    /** The fields that are empty in `value`, and whose texts are loaded if the plan reads them. */
    deferred: listOf(deferredField).optional(),
    /** `value` is the URL that an origin sent the call on to. The plan gets the answer of the call to that URL. */
    redirects: z.boolean().optional(),
  }),
  z.object({
    kind: z.literal("error"),
    message: text,
    readers: readers.optional(),
    restricted: z.boolean().optional(),
    /** Set if the tool declares this error, whose message is then the operator's own words. */
    code: text.optional(),
  }),
  z.object({ kind: z.literal("unknown") }),
]);

/** What a tool answered. With no verdict at its step, the arguments did not fit the tool's schema. */
export const ResultEntry = z.object({
  type: z.literal("result"),
  step: position,
  tool: text,
  /** Whether the tool was started. */
  performed: z.boolean(),
  answer,
  notice: text.optional(),
  /** Where its message was when the call ended. */
  delivery: z.object({ state: z.enum(DELIVERY_STATES), id: text.optional() }).optional(),
});
export type ResultEntry = Described<typeof ResultEntry>;

/** The call at this step found nothing at first. Until it has a result, it is asked again about these times. */
export const WaitEntry = z.object({
  type: z.literal("wait"),
  step: position,
  tool: text,
  seconds: position,
  since: date,
  until: date,
});
export type WaitEntry = Described<typeof WaitEntry>;

/** Deferred texts of a tool's results, loaded because the plan read one of them. Each comes after its key. */
export const TextsEntry = z.object({
  type: z.literal("texts"),
  tool: text,
  texts: listOf(z.tuple([text, text]).readonly()),
});
export type TextsEntry = Described<typeof TextsEntry>;

/** One pending call as it was shown, and what was decided about it. With no more said, the user approved it. */
export const DecidedCall = VerdictEntry.pick({
  tool: true,
  args: true,
  edit: true,
  sent: true,
  audience: true,
  findings: true,
}).extend({
  /** The name, author and readers of each record that it referred to. */
  records: json.optional(),
  denied: z.boolean().optional(),
  /** The arguments that the user approves in the place of those shown. */
  newArgs: json.optional(),
  /** Only approvers have decided it. */
  withoutUser: z.boolean().optional(),
  signatures: signatures.optional(),
});
export type DecidedCall = Described<typeof DecidedCall>;

/** The decision on calls in a result's `pending`, each good for once. Whoever resumes the run appends it. */
export const ApprovalEntry = z.object({
  type: z.literal("approval"),
  id: text,
  calls: listOf(DecidedCall),
  /** The step of the first pending call. The calls that the journal has from there on were only a look ahead. */
  from: position.optional(),
  /** For a run that parked at a limit: the `raisesTo` that the user agreed to. */
  limits: ceilings.optional(),
});
export type ApprovalEntry = Described<typeof ApprovalEntry>;

export const JournalEntry = z.discriminatedUnion("type", [
  PlanEntry,
  InputEntry,
  CarriedEntry,
  ExtractionEntry,
  UnusedAnswersEntry,
  VerdictEntry,
  WaitEntry,
  ResultEntry,
  TextsEntry,
  ApprovalEntry,
]);
export type JournalEntry = Described<typeof JournalEntry>;

/** The labels behind a verdict, for an audit log to find the senders in. They are no part of the journal. */
export interface Influences {
  /** The first record that an argument points at. */
  readonly refersTo: RecordFacts | undefined;
  /** Of all the arguments, and the records that they point at. */
  readonly content: Sources;
  readonly arguments: readonly Label[];
  /** The branches and loops around the call. */
  readonly conditions: Sources;
  readonly context: Sources;
}

export interface JournalSink {
  /** May throw a `Halt` with the code `limit-journal`, which ends the run. */
  append(entry: JournalEntry, influences?: Influences): void;
  /**
   * Makes all that was appended durable, audit rows included. It is awaited before each tool runs, and after each
   * write; calls may overlap. If it rejects, no further tool runs and `executeRun` rejects with the same error. The
   * caller of `executeRun` commits what is left at the end.
   */
  commit(): Promise<void>;
  /** Takes the place of the `commit` after a write, which no tool waits for, so that it can join the next one. */
  commitSoon?(): void;
}
