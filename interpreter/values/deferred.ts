/**
 * Long texts that a tool's result names and does not hold, such as the bodies that a search found. Such a field has its
 * label from the start, just as if its text were there, so nothing here makes or changes a label.
 *
 * One rule keeps a plan from telling the difference: `raw` gives the true text or throws `NotLoaded`, which no plan can
 * catch. The host then loads the text and resumes the run from its journal. The rest only saves that trouble, by waiting
 * for the text where plans usually read it.
 *
 * Nothing waits for an **oversized** text, one that is too long for any extraction. So a plan can hand it to `extract()`
 * and catch the failure without loading it, and a few huge mails cannot use up the limits of every digest.
 */
import { join, type Sources } from "../labels/sources.ts";
import { machine } from "../runtime/machine.ts";
import { type Pause, type Paused, pauseUntil } from "../runtime/pause.ts";
import { Value } from "./value.ts";

/** More than any model reads, and less than one operation may write, so that longer data fails only its extraction. */
export const LONGEST_EXTRACTED = 12_000_000;

export interface TextAddress {
  readonly tool: string;
  readonly key: string;
  /** As its tool gave it. */
  readonly length: number;
}

/** The host puts one in the place of a field's string. */
export abstract class DeferredText {
  abstract readonly text: string | undefined;
  /** What the host needs to find the text again in a later turn. */
  abstract readonly address: TextAddress;
  /** Sets `text`. A failure ends the run. */
  abstract load(): Promise<void>;

  get length(): number {
    return this.address.length;
  }
}

export class NotLoaded {
  readonly deferred: DeferredText;

  constructor(deferred: DeferredText) {
    this.deferred = deferred;
  }
}

function loadedText(this: DeferredValue): string {
  const { deferred } = this;
  if (deferred.text === undefined) throw new NotLoaded(deferred);
  return deferred.text;
}

/** It can be moved about, as by a spread, without being loaded. */
export class DeferredValue extends Value<string> {
  readonly deferred: DeferredText;

  constructor(deferred: DeferredText, content: Sources, choice: Sources) {
    super("", content, choice);
    this.deferred = deferred;
    Object.defineProperty(this, "raw", { get: loadedText });
  }

  override chosenBy(selector: Sources): Value<string> {
    return deferredValue(this.deferred, this.content, join(this.choice, selector));
  }
}

export const isOversized = (value: Value): boolean =>
  value instanceof DeferredValue && value.deferred.length > LONGEST_EXTRACTED;

/** An oversized text stays one after it is loaded, since a replay may have it sooner than the run did. */
export const deferredValue = (deferred: DeferredText, content: Sources, choice: Sources): Value<string> =>
  deferred.text === undefined || deferred.length > LONGEST_EXTRACTED
    ? new DeferredValue(deferred, content, choice)
    : new Value(deferred.text, content, choice);

export const isUnloaded = (value: Value): value is DeferredValue =>
  value instanceof DeferredValue && value.deferred.text === undefined;

const standIns = new WeakMap<Value, Value>();

/** For a debugger, which loads nothing. A value always gets the same stand-in. */
export function shown(value: Value): Value {
  if (!isUnloaded(value)) return value;
  const standIn = standIns.get(value) ?? new Value("(text that the run never read)", value.content, value.choice);
  standIns.set(value, standIn);
  return standIn;
}

/** A wait for these texts, unless there is no need or no way to wait. */
export function waitFor(values: readonly DeferredValue[]): Pause | undefined {
  const awaited = values.filter((value) => !isOversized(value));
  if (awaited.length === 0 || machine.pinned > 0) return undefined;
  return pauseUntil(Promise.all(awaited.map(({ deferred }) => deferred.load())), true);
}

const plain = (_: unknown, { deferred, content, choice }: DeferredValue): Value =>
  deferredValue(deferred, content, choice);

/** A field that has just been read, once its text is there. */
export const loaded = (value: Value): Paused<Value> =>
  isUnloaded(value) ? (waitFor([value])?.andThen(plain, value) ?? value) : value;
