/** The interpreter does no I/O. All that a plan does to the world goes through a host. */
import type { CarriedName } from "../carry/reading.ts";
import type { Json, JsonSchema } from "../json.ts";
import type { History } from "../labels/history.ts";
import type { Label } from "../labels/label.ts";
import type { Labeller } from "../labels/labeller.ts";
import type { Source } from "../labels/set.ts";
import type { Sources } from "../labels/sources.ts";
import type { Place } from "../syntax/place.ts";

/** A string, number, boolean or null inside an argument, a key that is made from data, or an empty container. */
export interface Leaf extends Label {
  readonly value: string | number | boolean | null;
  /** It stands for an empty list or object, and its `value` is null. */
  readonly empty?: true;
  /** It is a literal of the plan's text, or as good as one. It may have been picked. */
  readonly isSpelledOut?: boolean;
  /** Set if an earlier call stored it, and the plan did not give it: whether it counts as named, as it did then. */
  readonly wasNamed?: boolean;
}

/** One field of a tool's object. Its label joins everything inside it. */
export interface PlanArgument extends Label {
  readonly name: string;
  /** Present when its name is data, which no reason or audit row may quote. */
  readonly computedName?: Leaf;
  readonly leaves: readonly Leaf[];
}

/** The name of the one argument of a tool that is called with something other than an object. */
export const WHOLE_ARGUMENT = "value";

export interface HostCall extends Place {
  /** What decided that the call happens. */
  readonly context: Sources;
  /** The part of that which is in the branches and loops around it. */
  readonly conditions: Sources;
  /** A call has the same position ahead of its turn as in it. */
  readonly position: string;
  /** The call is ahead of its turn. The host starts it if that is harmless, and throws `Abandoned` if not. */
  readonly ahead: boolean;
}

export interface ToolCall extends HostCall {
  readonly tool: string;
  readonly args: Json;
  readonly arguments: readonly PlanArgument[];
  /** It fetches a row of a list that the user was shown, so its arguments are not the user's own words. */
  readonly fetchesRow?: boolean;
}

/** An error whose message the tool's declaration fixes, and which the planner may therefore read. */
export interface DeclaredError {
  readonly message: string;
  /** The call's arguments held an outsider's text. */
  readonly causedByOutsider: boolean;
}

export type ToolOutcome = {
  /** The records that the arguments referred to. */
  readonly refers: Sources;
} & (
  | {
      readonly value: Json;
      readonly labeller: Labeller;
      /** Some fields of `value` hold a `DeferredText` in the place of a string. */
      readonly defers?: boolean;
    }
  | {
      readonly error: string;
      readonly label: Label;
      readonly declared?: DeclaredError;
      /** No other plan could do better. If nothing catches the error, the run ends with this code and message. */
      readonly code?: string;
    }
);

export interface ExtractCall extends HostCall {
  readonly instruction: string;
  readonly data: Json;
  /** The data is left out, since no model could read it. */
  readonly isTooLong: boolean;
  readonly schema: JsonSchema;
  /** The label of the instruction, the data and the schema together. */
  readonly inputs: Label;
  /** The plan wrote all of the schema, so a planner may see it. */
  readonly schemaTrusted: boolean;
  /** The answer as the whole schema reads it, or nothing if it does not fit. */
  validate(answer: Json): Json | undefined;
}

export interface ExtractOutcome {
  readonly variable: Source;
  /** The answer that was validated last, or nothing if there is none. */
  readonly value: Json | undefined;
  /** Why there is none, unless it is "not enough information". The message quotes no data. */
  readonly failure?: { readonly code: string; readonly message: string };
}

/** An element of `printList`'s first argument. */
export interface ListItem {
  /** The content of its shape. */
  readonly shape: Sources;
  /** The field, if it holds a string or a number. */
  field(name: string): { readonly value: string | number; readonly content: Sources } | undefined;
  readonly note: string | undefined;
}

/** The rows of the latest turn that listed any. */
export interface EarlierList {
  readonly length: number;
  /** L24. Makes the history inherit all that decided which rows there are, and returns that. */
  inheritInto(history: History): Sources;
}

export interface RowCall extends HostCall {
  /** From 1. */
  readonly number: number;
  readonly chosenBy: Sources;
}

/** Whatever a host throws ends the run, and comes out of `runPlan` as it is. */
export interface Host {
  callTool(call: ToolCall): Promise<ToolOutcome>;
  extract(call: ExtractCall): Promise<ExtractOutcome>;
  /** It yields the steps that it takes, so that the plan is charged for them and gives way in between. */
  print(text: string, label: Label, context: Sources): Iterable<number>;
  /** As `print`. It prints nothing, and returns false, unless each item is a record. */
  printList(items: readonly ListItem[], label: Label, context: Sources): Generator<number, boolean>;
  earlierList(): EarlierList;
  fetchRow(call: RowCall): Promise<ToolOutcome>;
  /** One of the running plan's `carriedNames`. */
  carried(name: string): CarriedName;
}
