/** The labelling interpreter. It reaches the world only through a `Host`. */
export { LABEL_RULES, type LabelRule, type Parameter } from "./builtins/builtin.ts";
export type { Carried } from "./carry/format.ts";
export { CarriedName, TurnReader } from "./carry/reading.ts";
export { TurnWriter, type Written } from "./carry/writing.ts";
export type { Earlier, KnownTool } from "./check/facts.ts";
export { MOST_REPLAN_FIELDS } from "./check/stages.ts";
export { type Contents, contentsOf, stampOf, stateOf, stillHolds } from "./inspect.ts";
export type { Json, JsonObject, JsonSchema } from "./json.ts";
export type { Author, Facts, Labelling, Readers, RecordFacts, StoredLabel } from "./labels/facts.ts";
export { History } from "./labels/history.ts";
export { asShape, bothSets, FROM_PLAN, type Label } from "./labels/label.ts";
export type { Labeller } from "./labels/labeller.ts";
export { labellerFor, RecordLabeller } from "./labels/labeller.ts";
export { asksAbout, joinContent, meetsClosedData, posing } from "./labels/mixing.ts";
export type { CallFacts } from "./labels/new-sources.ts";
export { variableSource } from "./labels/new-sources.ts";
export { Operands } from "./labels/operands.ts";
export { answerToSearch, isComposedByOutsider } from "./labels/questions.ts";
export type { Source } from "./labels/set.ts";
export { join, PLAN, type Sources } from "./labels/sources.ts";
export {
  contentToStore,
  factsOfStored,
  restore,
  restoreArgumentLabel,
  restoreVariableLabel,
  STORED_BY_USER,
  storeLabel,
  storeVariableLabel,
} from "./labels/stored.ts";
export { recordsIn, sourcesIn } from "./labels/walk.ts";
export { type Checked, checkPlan, Plan } from "./plan.ts";
export { type BuiltinEntry, listBuiltins } from "./reference.ts";
export { type Ending, type Failure, type Replan, runPlan, scoutPlan } from "./run.ts";
export { Budget } from "./runtime/budget.ts";
export { Abandoned, Halt } from "./runtime/halt.ts";
export type {
  EarlierList,
  ExtractCall,
  ExtractOutcome,
  Host,
  HostCall,
  Leaf,
  ListItem,
  PlanArgument,
  RowCall,
  ToolCall,
  ToolOutcome,
} from "./runtime/host.ts";
export { DEFAULT_LIMITS, type Limits } from "./runtime/limits.ts";
export { type Moment, Session, type Turns } from "./runtime/session.ts";
export { type Diagnostic, formatDiagnostic } from "./syntax/diagnostic.ts";
export type { Place } from "./syntax/place.ts";
export { DeferredText, NotLoaded, type TextAddress } from "./values/deferred.ts";
export { Heap, type Value } from "./values/value.ts";
