/** The three ways in which a plan reaches its host: a tool, `extract()` and `print()`. */
import type { KnownTool } from "../check/facts.ts";
import type { Json, JsonObject, JsonSchema } from "../json.ts";
import { mayBeCount } from "../labels/counts.ts";
import { bothSets, labelOf } from "../labels/label.ts";
import { Operands } from "../labels/operands.ts";
import { join, PLAN, type Sources } from "../labels/sources.ts";
import { GROWN, KEPT } from "../labels/summary.ts";
import { Halt, unsupported } from "../runtime/halt.ts";
import {
  type ExtractOutcome,
  type HostCall,
  type Leaf,
  type PlanArgument,
  type ToolOutcome,
  WHOLE_ARGUMENT,
} from "../runtime/host.ts";
import { machine, runAs } from "../runtime/machine.ts";
import { after, type Paused, pauseUntil, runTask, type Task } from "../runtime/pause.ts";
import { placeOf } from "../syntax/place.ts";
import type { PlanError } from "../values/containers.ts";
import { PlanObject } from "../values/containers.ts";
import { toText } from "../values/convert.ts";
import { LONGEST_EXTRACTED } from "../values/deferred.ts";
import { fromNative, hostError, planError, typeError } from "../values/errors.ts";
import { fromData, fromUniformData } from "../values/from-data.ts";
import { PlanSchema } from "../values/opaque.ts";
import { keyWith } from "../values/property-table.ts";
import { isMadeFromData, JsonWriter, setField } from "../values/to-json.ts";
import { labelled, UNDEFINED, type Value } from "../values/value.ts";
import { special, type Table } from "./builtin.ts";
import { printed } from "./json.ts";
import { afterLoading, reading } from "./loading.ts";
import { jsonSchemaOf, validate } from "./zod.ts";

/** Enough that a plan whose calls are all answered at once still reads the clock often. */
const STEPS_PER_CALL = 500;

export function hostCall(context: Sources): HostCall {
  const { line, position, scouting } = machine;
  if (machine.pinned > 0)
    throw unsupported("call a tool or `extract` while a value is being converted to text or JSON");
  machine.meter.spend(STEPS_PER_CALL);
  machine.effects++;
  return {
    ...placeOf(line),
    context,
    conditions: machine.control.pc,
    position: `${position.path}#${position.count++}`,
    ahead: scouting,
  };
}

/** Text that is only handed on costs this much less than text that is read. */
const UNREAD_DISCOUNT = 32;

interface ToolArguments {
  readonly args: Json;
  readonly arguments: PlanArgument[];
  /** What decided which fields there are. */
  readonly presence: Sources;
}

/** L6. Each field of the object is a separate argument, so that an untrusted body does not taint the recipient. */
function* toolArguments(given: Value, readsText: boolean): Task<ToolArguments> {
  const all: PlanArgument[] = [];
  let presence = PLAN;
  function* write(name: string, value: Value, via: Sources, key = labelled(name, UNDEFINED)): Task<Json | undefined> {
    const writer = new JsonWriter();
    writer.leaves = [];
    writer.readsText = readsText;
    const json = writer.write(value, via, key, 1);
    yield writer.finish();
    const { content, choice } = writer.label.add(key);
    machine.meter.scan(readsText ? writer.length : writer.length / UNREAD_DISCOUNT);
    const computedName = isMadeFromData(key) ? { value: name, content: key.content, choice: key.choice } : undefined;
    if (json === undefined) presence = join(presence, join(content, choice));
    else all.push({ name, content, choice, leaves: writer.leaves, computedName });
    return json;
  }
  const { raw } = given;
  // An object that data has left empty has no field to carry its label.
  const emptied = raw instanceof PlanObject && raw.shape.content !== PLAN && raw.keys().length === 0;
  if (!(raw instanceof PlanObject) || emptied) {
    const args = yield* write(WHOLE_ARGUMENT, given, PLAN);
    return { args: args === undefined ? {} : args, arguments: all, presence };
  }
  const args: JsonObject = {};
  for (const name of raw.keys()) {
    const field = yield* write(name, raw.get(name) ?? UNDEFINED, bothSets(given), keyWith(name, raw.keyLabel(name)));
    if (field !== undefined) setField(args, name, field);
  }
  return { args, arguments: all, presence: join(presence, join(bothSets(given), machine.control.decide(raw.shape))) };
}

/** L7. The arguments join the choice of the result. */
export function finishToolCall(outcome: ToolOutcome, decidedBy: Sources, tool = "The tool"): Value {
  machine.control.history.addReferred(outcome.refers);
  if ("error" in outcome) {
    machine.control.history.add(outcome.refers);
    const { error, label, declared, code } = outcome;
    const summary = `${tool} failed, with a message that is not shown since it may hold data`;
    const thrown = planError("ToolError", declared || code ? error : summary, label, error);
    Object.assign(thrown.value.raw as PlanError, { declared, hostCode: code });
    throw thrown;
  }
  if (outcome.defers && !machine.scouting) machine.session.hasDeferredTexts = true;
  return fromData(outcome.value, outcome.labeller).chosenBy(decidedBy);
}

/** The host reads the text of a call with an audience, for links. That of any other it only hands on. */
export const callTool = (tool: KnownTool, given: Value): Paused<Value> =>
  afterLoading([given], "everything", () =>
    after(runTask(toolArguments(given, tool.audience !== "nobody")), startToolCall, tool),
  );

function startToolCall({ presence, ...call }: ToolArguments, { name: tool, audience }: KnownTool): Paused<Value> {
  machine.control.history.add(presence);
  const context = join(machine.control.context, presence);
  const decidedBy = call.arguments.reduce((all, argument) => join(all, bothSets(argument)), presence);
  machine.control.history.add(decidedBy);
  const outcome = machine.session.options.host.callTool({ tool, ...call, ...hostCall(context) });
  const leaves = audience === "nobody" ? call.arguments.flatMap((argument) => argument.leaves) : [];
  const finish = (given: ToolOutcome): Value => finishToolCall(given, join(decidedBy, testedBy(given, leaves)), tool);
  return pauseUntil(outcome, true).andThen(finish);
}

const isKeptCount = ({ value, content, choice }: Leaf): boolean =>
  (choice.flags & (KEPT | GROWN)) !== 0 && mayBeCount({ raw: value, content, choice });

/** L25. Whether these hold several words that an outsider may have picked unseen. A tool can add them up. */
function holdUnseenPicks(leaves: readonly Leaf[]): boolean {
  const { state } = machine.control;
  if (!state.hasSign) return false;
  const choices = leaves.filter(({ content }) => content.public).map(({ choice }) => choice);
  return (
    choices.filter(({ flags }) => flags & (KEPT | GROWN)).length > 1 || state.addsUpPicks(choices.reduce(join, PLAN))
  );
}

/** L25. A tool may test counts against what it looks at, and tell by its result or by failing. Returns the result's mark. */
function testedBy(outcome: ToolOutcome, leaves: readonly Leaf[]): Sources {
  const counts = leaves.filter(isKeptCount);
  if (counts.length === 0 && !holdUnseenPicks(leaves)) return PLAN;
  const { control } = machine;
  for (const count of counts) control.testKept(count, labelOf(outcome.refers, PLAN));
  if ("error" in outcome) control.history.add(control.state.tally.answerToFailure());
  return control.state.marks.kept;
}

function extract(
  _self: Value,
  [instruction = UNDEFINED, data = UNDEFINED, wanted = UNDEFINED]: Value[],
): Paused<Value> {
  machine.control.decide(wanted);
  if (!(wanted.raw instanceof PlanSchema))
    throw typeError("The third argument of extract() must be a z schema", wanted);
  const text = toText(instruction);
  const writer = new JsonWriter();
  writer.longest = LONGEST_EXTRACTED;
  const json = writer.write(data) ?? null;
  return after(writer.finish(), () => startExtraction(text, json, writer, wanted as Value<PlanSchema>));
}

function startExtraction(
  text: Value<string>,
  json: Json,
  writer: JsonWriter,
  wanted: Value<PlanSchema>,
): Paused<Value> {
  const schema = wanted.raw;
  const schemaLabel = new Operands().add(wanted).add(schema.shape);
  const inputs = writer.label.add(text).add(schemaLabel).withDecisions(machine.control.pc);
  machine.meter.scan(writer.length + text.raw.length);
  // The content too, though the variable will hold it: what follows can fail before there is one.
  machine.control.history.add(bothSets(inputs));
  if (inputs.choice.flags & GROWN && inputs.choice.built) machine.control.testKept(inputs, inputs, true);
  machine.control.test(inputs);

  const current = machine;
  let accepted: unknown;
  const accept = (answer: Json): Json | undefined => {
    try {
      const parsed = runAs(current, () => validate(schema, answer, JSON.stringify(answer).length));
      accepted = parsed.data;
      return parsed.success ? JSON.parse(JSON.stringify(accepted) ?? "null") : undefined;
    } catch (error) {
      if (error instanceof Halt) throw error;
      return undefined;
    }
  };
  const finish = ({ variable, value, failure }: ExtractOutcome): Value => {
    const label = { content: variable, choice: inputs.choice };
    machine.control.history.add(variable);
    if (value !== undefined) return fromUniformData(accepted, label);
    const summary = failure?.message ?? "The extractor had not enough information";
    throw hostError("NotEnoughInformationError", failure?.code, summary, label);
  };
  const outcome = machine.session.options.host.extract({
    instruction: text.raw,
    data: writer.isTooLong ? null : json,
    isTooLong: writer.isTooLong,
    schema: describe(schema, schemaLabel),
    inputs,
    schemaTrusted: bothSets(schemaLabel).written && bothSets(schemaLabel).public,
    validate: accept,
    ...hostCall(machine.control.context),
  });
  return pauseUntil(outcome, true).andThen(finish);
}

function describe(schema: PlanSchema, label: Operands): JsonSchema {
  machine.control.decide(label);
  try {
    return jsonSchemaOf(schema);
  } catch (error) {
    throw fromNative(error, "extract", label);
  }
}

function* print(values: Value[]): Task<Value> {
  if (machine.scouting) return UNDEFINED;
  const label = new Operands();
  const parts: string[] = [];
  for (const value of values) parts.push(yield printed(value, label));
  machine.effects++;
  machine.meter.allocateSlots(2);
  machine.meter.allocateText(parts.reduce((length, part) => length + part.length, 0));
  for (const steps of machine.session.options.host.print(
    parts.join(" "),
    label.withDecisions(),
    machine.control.context,
  )) {
    const turn = machine.tick(steps);
    if (turn !== undefined) yield turn;
  }
  return UNDEFINED;
}

export const hostFunctions: Table = {
  print: reading(
    "everything",
    special("...value", (_self, values) => runTask(print(values))),
  ),
  extract: reading("everything", special("text value schema", extract)),
};
