/** What the host does for `extract()`: ask, validate, ask once more, and keep the answer as a variable. */
import { randomUUID } from "node:crypto";
import {
  Abandoned,
  contentToStore,
  type ExtractCall,
  type ExtractOutcome,
  type Json,
  join,
  type Source,
  storeVariableLabel,
  variableSource,
} from "../../../interpreter/index.ts";
import { ModelError } from "../../models/roles.ts";
import { requireReasonToGoOn } from "../approvals/look-ahead.ts";
import type { ExtractionEntry, ExtractionFailure } from "../journal/entries.ts";
import { sourceEmailIn } from "../journal/trace.ts";
import type { RunState } from "../state.ts";
import { failure } from "../stop.ts";
import { type Answered, digestOf } from "./answers.ts";

const ATTEMPTS = 2;

const FAILURE_MESSAGES: Readonly<Record<ExtractionFailure, string>> = {
  "model-refused": "The extractor refused to answer.",
  "model-cut-off": "The extractor's reply was cut off.",
  "model-input-too-long": "The data is too long for the extractor. Nothing was cut.",
  "model-malformed": "The extractor's answer did not fit the schema, twice.",
};

/** A validated value, or why there is none. With neither, the extractor had not enough information. */
interface Extracted {
  readonly value?: Json;
  readonly failure?: ExtractionFailure;
}

function ask(run: RunState, call: ExtractCall, attempt: number): Promise<Answered> {
  const { early, answers } = run;
  const request = { instruction: call.instruction, data: call.data, schema: call.schema };
  const position = `${call.position}@${attempt}`;
  const live = (): Promise<Answered> => answers.ask(request, attempt);
  return call.ahead ? early.start(position, request, live) : (early.take(position, request) ?? live());
}

function validated(call: ExtractCall, { answer }: Answered): Extracted {
  if (answer.kind === "not-enough-information") return {};
  if (answer.kind === "failed") return { failure: answer.failure };
  const value = answer.kind === "value" ? call.validate(answer.value) : undefined;
  return value === undefined ? { failure: "model-malformed" } : { value };
}

async function answerOf(run: RunState, call: ExtractCall): Promise<Extracted> {
  if (call.isTooLong) return { failure: "model-input-too-long" };
  const tries: Answered[] = [];
  let extracted: Extracted;
  do {
    const answered = await ask(run, call, tries.length);
    tries.push(answered);
    extracted = validated(call, answered);
  } while (extracted.failure === "model-malformed" && tries.length < ATTEMPTS);
  if (!call.ahead) run.answers.markUsed(tries);
  return extracted;
}

const outcomeOf = (variable: Source, { value, failure }: Extracted): ExtractOutcome => ({
  variable,
  value,
  failure: failure && { code: failure, message: FAILURE_MESSAGES[failure] },
});

function entryFor(run: RunState, call: ExtractCall, variable: Source, { value, failure }: Extracted): ExtractionEntry {
  const { inputs, line, schema, schemaTrusted } = call;
  const { step = 0, variableId: id = "" } = variable.origin;
  const choice = join(inputs.choice, call.context);
  const label = storeVariableLabel({
    content: contentToStore({ content: variable, choice: inputs.choice }, choice),
    choice,
  });
  return {
    type: "extraction",
    step,
    line,
    round: call.round || undefined,
    digest: digestOf(call),
    variableId: id,
    variable: value === undefined ? undefined : { id, value, schema, schemaTrusted, label },
    failure,
    sourceEmailId: sourceEmailIn(inputs.content),
    trace: run.journal.tracer.label(inputs),
  };
}

function recordedAnswer(call: ExtractCall, { variable, failure }: ExtractionEntry): Extracted {
  if (!variable) return { failure };
  const value = call.validate(variable.value);
  if (value === undefined) throw new ModelError("model-malformed", "The recorded answer does not fit the schema.");
  return { value };
}

async function extractAhead(run: RunState, call: ExtractCall): Promise<ExtractOutcome> {
  const { counter, answers } = run;
  if (!counter.mayRunAhead("extractions")) throw new Abandoned(true);
  // Nothing past the limit is paid for before the user has agreed to it.
  if (answers.scouted.size >= counter.left("extractions")) throw new Abandoned(true);
  answers.scouted.add(call.position);
  return outcomeOf(variableSource(call.inputs.content, { kind: "variable" }), await answerOf(run, call));
}

export async function extract(run: RunState, call: ExtractCall): Promise<ExtractOutcome> {
  if (call.ahead) return extractAhead(run, call);
  const { line, round } = call;
  requireReasonToGoOn(run, call, [call.inputs]);
  const step = run.journal.nextStep();
  run.counter.count("extractions");
  run.answers.scouted.delete(call.position);
  const atStep = run.journal.past.extractions.get(step);
  const recorded = atStep?.digest === (atStep && digestOf(call)) ? atStep : undefined;
  if (!recorded && run.ports.replay) throw failure("diverged", "The journal does not hold this extraction.", call);
  if (!recorded) run.journal.past.requireNoWriteFrom(step);

  const extracted = recorded ? recordedAnswer(call, recorded) : await answerOf(run, call);
  const variableId = recorded?.variableId ?? `var_${randomUUID().replaceAll("-", "")}`;
  const variable = variableSource(call.inputs.content, { kind: "variable", variableId, step, line, round });
  if (extracted.value !== undefined) run.variables.push(variableId);
  if (!recorded || run.ports.replay) run.journal.record(() => entryFor(run, call, variable, extracted));
  return outcomeOf(variable, extracted);
}
