/** What a plan compiles to: a tree of closures, each of which gives its result, or a pause if it must wait for that. */
import { after, isPause, type Paused } from "../runtime/pause.ts";
import type { Value } from "../values/value.ts";
import type { Env } from "./env.ts";

export type Code<T = Value> = (env: Env) => Paused<T>;

export const constant =
  <T>(value: T): Code<T> =>
  () =>
    value;

export const chain =
  <A, Result>(first: Code<A>, next: (a: A, env: Env) => Paused<Result>): Code<Result> =>
  (env) =>
    after(first(env), next, env);

/** `next` gets its operands last first, as a pause resumes it. */
export const pair = <A, B, Result>(
  first: Code<A>,
  second: Code<B>,
  next: (b: B, a: A, env: Env) => Paused<Result>,
): Code<Result> => chain(first, (a, env) => after(second(env), next, a, env));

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
export const valuesOf = (parts: readonly Code[]): Code<Value[]> =>
  gather(
    parts,
    () => new Array<Value>(parts.length),
    (values, value, index) => {
      values[index] = value;
    },
  );
