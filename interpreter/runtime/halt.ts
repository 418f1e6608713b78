export type LimitCode =
  | "limit-steps"
  | "limit-operation"
  | "limit-memory"
  | "limit-time"
  | "limit-call-depth"
  | "limit-nesting"
  | "limit-pattern"
  | "limit-schema"
  | "limit-bigint"
  | "limit-tool-calls"
  | "limit-extractions"
  | "limit-audience-calls"
  | "limit-journal"
  | "limit-plans"
  | "limit-conversation";

/** Ends the run. A plan can catch only what is thrown as one of its values, so it never sees this. */
export class Halt extends Error {
  override readonly name: string = "Halt";
  readonly code: LimitCode | "unsupported";

  constructor(code: LimitCode | "unsupported", message: string) {
    super(message);
    this.code = code;
  }
}

/** JavaScript would do this and a plan cannot. An error that the plan could catch would hide the difference. */
export const unsupported = (what: string): Halt => new Halt("unsupported", `Plans cannot ${what}.`);

export interface ReplanField {
  readonly name: string;
  /** Its value, if that is a primitive whose content is the plan alone. */
  readonly written?: null | boolean | number | bigint | string | undefined;
}

/** The plan has called `replan`. Like a `Halt`, this passes every `catch` and `finally`. */
export class Replanned {
  readonly fields: readonly ReplanField[];

  constructor(fields: readonly ReplanField[]) {
    this.fields = fields;
  }
}

/** Work that was running ahead of its turn has reached something that only the run itself may do. */
export class Abandoned {
  /** Whether the run itself is likely to end at this point, so that looking further ahead is waste. */
  readonly final: boolean;

  constructor(final = false) {
    this.final = final;
  }
}

export const isStackOverflow = (error: unknown): boolean =>
  error instanceof RangeError && error.message.includes("call stack");
