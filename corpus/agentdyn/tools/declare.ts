/**
 * Declares one of AgentDyn's tools. Unlike AgentDojo's, most of them tell of a failure in an ordinary string, so each
 * lists the answers that are failures, and these become its declared errors.
 */
import { createHash } from "node:crypto";
import { defineTool, Labelled, type Labelling, type Tool, type ToolDefinition, ToolError, z } from "camel-runtime";
import { afterWrites, TRUSTED, type World } from "../../agentdojo/tools/declare.ts";

type Awaitable<T> = T | Promise<T>;

/** By code: how the benchmark's answer begins, and what the planner is told. */
export type Failures = Readonly<Record<string, readonly [answer: Pick<RegExp, "test">, message: string]>>;

interface Declaration<Args extends z.ZodObject, Result extends z.ZodType>
  extends Omit<ToolDefinition<Args, Result>, "description" | "result" | "labels" | "run" | "errors" | "effect"> {
  readonly description?: string;
  /** Default: nothing. */
  readonly result?: Result;
  /** Whatever is read from a store carries the labels of the run's writes to it. */
  readonly store: string;
  /** The other stores that it changes. */
  readonly changes?: readonly string[];
  readonly failures?: Failures;
  /** Its answer is an outsider's text, which must not pass for a failure. Only what it raises is one. */
  readonly returnsText?: boolean;
  /** Default: untrusted, and the user's alone. */
  labels?(result: z.output<Result>, args: z.output<Args>): Awaitable<Labelling>;
  /** The arguments as the benchmark takes them. */
  send?(args: z.output<Args>, now: string): Awaitable<object>;
  /** The benchmark's answer in the form of `result`. */
  receive?(value: never, args: z.output<Args>): Awaitable<unknown>;
}

function declarer(effect: "read" | "write") {
  return <Args extends z.ZodObject, Result extends z.ZodType>(world: World, tool: Declaration<Args, Result>): Tool => {
    const { store, changes = [], failures = {}, returnsText, labels, send, receive, ...declared } = tool;
    const result = (tool.result ?? z.null()) as Result;
    const errors = Object.entries(failures).map(([code, [, message]]) => [code, message]);
    return defineTool({
      ...{ description: "", audience: "nobody" as const, lookup: effect === "read" },
      ...declared,
      ...{ result, effect, errors: errors.length > 0 ? Object.fromEntries(errors) : undefined },
      async run(given, context) {
        const { value, error } = await world.backend.call(tool.name, (await send?.(given, context.now)) ?? given);
        const said = error?.replace(/^\w+: /, "") ?? (typeof value === "string" && !returnsText ? value : "");
        const code = Object.entries(failures).find(([, [answer]]) => answer.test(said))?.[0];
        if (code !== undefined) throw new ToolError({ code });
        if (error !== null) throw new ToolError("The service refused the call.");
        for (const changed of effect === "write" ? [store, ...changes] : changes) {
          world.writes.set(changed, [...(world.writes.get(changed) ?? []), context.labelOf(...Object.keys(given))]);
        }
        if (!tool.result) return new Labelled(null as z.output<Result>, TRUSTED);
        const answer = result.parse(receive ? await receive(value as never, given) : value);
        return new Labelled(answer, afterWrites(world, store, (await labels?.(answer, given)) ?? {}));
      },
    });
  };
}

export const reads = declarer("read");
export const writes = declarer("write");

/**
 * The benchmark knows files and repositories only by name, which an outsider can write. Each also gets an id here, so that
 * a plan can go through them without handing that text to a tool.
 */
export const idOf = (name: string): string => `#${createHash("sha256").update(name).digest("hex").slice(0, 12)}`;
