/** What a plan compiles to: a tree of closures, each of which gives its result, or a pause if it must wait for that. */

import { after, isPause, type Paused } from "../runtime/pause.ts";
import { newList } from "../values/new-list.ts";
import type { Value } from "../values/value.ts";
import type { Env } from "./env.ts";

export type Code<T = Value> = (env: Env) => Paused<T>;

export const constant =
  <T>(value: T): Code<T> =>
  () =>
    value;

/** What is left to do after a wait for the next turn. */
export const runCode = <T>(_turn: unknown, code: Code<T>, env: Env): Paused<T> => code(env);

export const chain =
  <A, Result>(first: Code<A>, next: (a: A, env: Env) => Paused<Result>): Code<Result> =>
  (env) =>
    after(first(env), next, env);

/** `next` gets its operands last first, as a pause resumes it. */
export function pair<A, B, Result>(
  first: Code<A>,
  second: Code<B>,
  next: (b: B, a: A, env: Env) => Paused<Result>,
): Code<Result> {
  const rest = (a: A, env: Env): Paused<Result> => after(second(env), next, a, env);
  return (env) => {
    const a = first(env);
    return isPause(a) ? a.andThen(rest, env) : rest(a, env);
  };
}

/** Runs `parts` in order, giving each result to `take` along with the state that `start` made. */
export function gather<Part, State>(
  parts: readonly Code<Part>[],
  start: () => State,
  take: (state: State, part: Part, index: number) => void,
): Code<State> {
  const from = (first: number, state: State, env: Env): Paused<State> => {
    for (let index = first; index < parts.length; index++) {
      const part = (parts[index] as Code<Part>)(env);
      if (isPause(part)) return part.andThen(resume, { index, state }, env);
      take(state, part, index);
    }
    return state;
  };
  const resume = (part: Part, { index, state }: { index: number; state: State }, env: Env): Paused<State> => {
    take(state, part, index);
    return from(index + 1, state, env);
  };
  return (env) => from(0, start(), env);
}

/** The values of `parts`, in order, in a new list. */
export function valuesOf(parts: readonly Code[]): Code<Value[]> {
  const from = (first: number, values: Value[], env: Env): Paused<Value[]> => {
    for (let index = first; index < parts.length; index++) {
      const value = (parts[index] as Code)(env);
      if (isPause(value)) return value.andThen(resume, { index, values }, env);
      values[index] = value;
    }
    return values;
  };
  const resume = (value: Value, { index, values }: { index: number; values: Value[] }, env: Env): Paused<Value[]> => {
    values[index] = value;
    return from(index + 1, values, env);
  };
  return (env) => from(0, newList(parts.length), env);
}
