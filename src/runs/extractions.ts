/** What the host does for `extract()`: ask, validate, ask once more, and keep the answer as a variable. */
import { createHash, randomUUID } from "node:crypto";
import {
  Abandoned,
  type ExtractCall,
  type ExtractOutcome,
  type Json,
  type Source,
  storeVariableLabel,
  union,
  variableSource,
} from "../../interpreter/index.ts";
import { type ExtractAnswer, type ExtractRequest, ModelError } from "../models/roles.ts";
import type { ExtractionEntry } from "./journal.ts";
import type { RunState } from "./state.ts";
import { failure } from "./stop.ts";
import { mailIn } from "./trace.ts";

const ATTEMPTS = 2;

const requestOf = ({ instruction, data, schema }: ExtractCall): ExtractRequest => ({ instruction, data, schema });

const digestOf = (call: ExtractCall): string =>
  createHash("sha256")
    .update(JSON.stringify(requestOf(call)))
    .digest("hex");

function ask(run: RunState, call: ExtractCall, attempt: number): Promise<ExtractAnswer> {
  const { early, interruption, ports } = run;
  const request = requestOf(call);
  const position = call.position && `${call.position}@${attempt}`;
  const live = async (): Promise<ExtractAnswer> => {
    interruption.check();
    return interruption.wait(ports.extractor.extract(request, attempt, interruption.signal));
  };
  return call.ahead && position ? early.start(position, request, live) : (early.take(position, request) ?? live());
}

/** The validated answer, or nothing for "not enough information". */
async function answerOf(run: RunState, call: ExtractCall): Promise<Json | undefined> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const answer = await ask(run, call, attempt);
    if (answer.kind === "not-enough-information") return undefined;
    const value = answer.kind === "value" ? call.validate(answer.value) : undefined;
    if (value !== undefined) return value;
  }
  throw new ModelError("model-malformed", "The extractor's answer did not fit the schema, twice.");
}

function entryFor(run: RunState, call: ExtractCall, variable: Source, value: Json | undefined): ExtractionEntry {
  const { inputs, line, schema, schemaTrusted } = call;
  const { step = 0, variableId: id = "" } = variable.origin;
  const label = storeVariableLabel({ content: variable, choice: union(inputs.choice, call.context) });
  return {
    type: "extraction",
    step,
    line,
    digest: digestOf(call),
    variableId: id,
    variable: value === undefined ? undefined : { id, value, schema, schemaTrusted, label },
    sourceEmailId: mailIn(inputs.content),
    trace: run.tracer.label(inputs),
  };
}

function recordedAnswer(call: ExtractCall, { variable }: ExtractionEntry): Json | undefined {
  const value = variable && call.validate(variable.value);
  if (variable && value === undefined)
    throw new ModelError("model-malformed", "The recorded answer does not fit the schema.");
  return value;
}

async function extractAhead(run: RunState, call: ExtractCall): Promise<ExtractOutcome> {
  if (!run.mayRunAhead("extractions")) throw new Abandoned(true);
  return { variable: variableSource(call.inputs.content, { kind: "variable" }), value: await answerOf(run, call) };
}

export async function extract(run: RunState, call: ExtractCall): Promise<ExtractOutcome> {
  if (call.ahead) return extractAhead(run, call);
  const { line } = call;
  const step = run.steps++;
  run.count("extractions");
  const atStep = run.past.extractions.get(step);
  const recorded = atStep?.digest === (atStep && digestOf(call)) ? atStep : undefined;
  if (!recorded && run.ports.replay) throw failure("diverged", "The journal does not hold this extraction.", line);
  if (!recorded) run.past.requireNoWriteFrom(step);

  const value = recorded ? recordedAnswer(call, recorded) : await answerOf(run, call);
  const variableId = recorded?.variableId ?? `var_${randomUUID().replaceAll("-", "")}`;
  const variable = variableSource(call.inputs.content, { kind: "variable", variableId, step, line });
  if (value !== undefined) run.variables.push(variableId);
  if (!recorded || run.ports.replay) run.record(() => entryFor(run, call, variable, value));
  return { variable, value };
}
