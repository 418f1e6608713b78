/**
 * What a plan compiles to: a tree of small objects that run themselves. The busiest kinds of node are classes, and the
 * others are closures.
 *
 * A call whose target keeps changing costs several times as much as one that V8 and the processor can predict. So a
 * node never calls another directly. It goes through `Code`, which gives each busy class a call site of its own.
 */
import { isPause, type Pause, type Paused } from "../runtime/pause.ts";
import type { Value } from "../values/value.ts";
import { type Env, listOf } from "./env.ts";

export interface Runs<T> {
  run(env: Env): Paused<T>;
}

/** A call site. Each but `Other` must serve one class only. */
export const Site = {
  Field: 0,
  Index: 1,
  Binary: 2,
  Unary: 3,
  Logical: 4,
  Conditional: 5,
  Call: 6,
  Template: 7,
  Container: 8,
  Assignment: 9,
  Update: 10,
  Declaration: 11,
  If: 12,
  Return: 13,
  Iterating: 14,
  Other: 15,
} as const;
type Site = (typeof Site)[keyof typeof Site];

export class Code<T = Value> {
  private readonly site: Site;
  private readonly node: Runs<T>;
  /** A constant, and a variable that has its value, take no call at all. */
  private constant: Value | undefined = undefined;
  private hops = 0;
  private slot = -1;

  constructor(site: Site, node: Runs<T>) {
    this.site = site;
    this.node = node;
  }

  static of<T>(run: (env: Env) => Paused<T>): Code<T> {
    return new Code(Site.Other, { run });
  }

  static constant<T extends Value>(value: T): Code<T> {
    const code = Code.of(() => value);
    code.constant = value;
    return code;
  }

  static variable(hops: number, slot: number, whileEmpty: () => never): Code {
    const code = Code.of<Value>(whileEmpty);
    code.hops = hops;
    code.slot = slot;
    return code;
  }

  in(env: Env): Paused<T> {
    const ready = this.slot < 0 ? this.constant : env.ancestor(this.hops).slots[this.slot];
    return ready === undefined ? this.dispatch(env) : (ready as T);
  }

  // biome-ignore format: the cases are alike. V8 learns the target of each, unless they share a variable for the node.
  private dispatch(env: Env): Paused<T> {
    switch (this.site) {
      case 0: return this.node.run(env);
      case 1: return this.node.run(env);
      case 2: return this.node.run(env);
      case 3: return this.node.run(env);
      case 4: return this.node.run(env);
      case 5: return this.node.run(env);
      case 6: return this.node.run(env);
      case 7: return this.node.run(env);
      case 8: return this.node.run(env);
      case 9: return this.node.run(env);
      case 10: return this.node.run(env);
      case 11: return this.node.run(env);
      case 12: return this.node.run(env);
      case 13: return this.node.run(env);
      case 14: return this.node.run(env);
      default: return this.node.run(env);
    }
  }
}

export const chain = <A, Result>(first: Code<A>, next: (a: A, env: Env) => Paused<Result>): Code<Result> =>
  Code.of((env) => {
    const a = first.in(env);
    return isPause(a) ? a.andThen(next, env) : next(a, env);
  });

/** `next` gets its operands last first, as a pause resumes it. */
export const pair = <A, B, Result>(
  first: Code<A>,
  second: Code<B>,
  next: (b: B, a: A, env: Env) => Paused<Result>,
): Code<Result> =>
  chain(first, (a, env) => {
    const b = second.in(env);
    return isPause(b) ? b.andThen(next, a, env) : next(b, a, env);
  });

/** Runs `parts` in order, giving each result to `take` along with the state that `start` made. */
export function gather<Part, State>(
  parts: readonly Code<Part>[],
  start: () => State,
  take: (state: State, part: Part, index: number) => void,
): Code<State> {
  const from = (first: number, state: State, env: Env): Paused<State> => {
    for (let index = first; index < parts.length; index++) {
      const part = (parts[index] as Code<Part>).in(env);
      if (isPause(part)) return part.andThen(resume, { index, state }, env);
      take(state, part, index);
    }
    return state;
  };
  const resume = (part: Part, { index, state }: { index: number; state: State }, env: Env): Paused<State> => {
    take(state, part, index);
    return from(index + 1, state, env);
  };
  return Code.of((env) => from(0, start(), env));
}

/** The values of `parts`, in order, in a new list. */
export const valuesOf = (parts: readonly Code[], env: Env): Paused<Value[]> =>
  valuesFrom(0, parts, listOf(parts.length), env);

function valuesFrom(first: number, parts: readonly Code[], values: Value[], env: Env): Paused<Value[]> {
  for (let index = first; index < parts.length; index++) {
    const value = (parts[index] as Code).in(env);
    if (isPause(value)) return valuesLater(value, index, parts, values, env);
    values[index] = value;
  }
  return values;
}

const valuesLater = (pause: Pause, index: number, parts: readonly Code[], values: Value[], env: Env): Pause =>
  pause.andThen((value: Value) => {
    values[index] = value;
    return valuesFrom(index + 1, parts, values, env);
  });
