/** Plain V8 as the judge of what a plan means. It shares no code with the interpreter. */
import { setImmediate } from "node:timers/promises";
import { z } from "zod";

export interface Surroundings {
  readonly user: { readonly address: string; readonly name: string; readonly timeZone: string };
  readonly now: number;
  readonly tools: readonly string[];
  callTool(tool: string, args: unknown): unknown;
  extract(request: { instruction: string; data: unknown; schema: object }): unknown;
}

const asData = (value: unknown, absent: unknown): unknown =>
  JSON.parse(JSON.stringify(value) ?? JSON.stringify(absent));

/** A tool takes the fields of its object one by one, so the object's own `toJSON` has no say. */
const byField = (args) =>
  typeof args?.toJSON === "function" && Object.hasOwn(args, "toJSON") ? { ...args, toJSON: undefined } : args;

export const namedError = (name: string, message: string): Error =>
  Object.defineProperty(new Error(message), "name", { value: name, writable: true });

const withMembers = <T extends object>(original: T, members: object, traps: ProxyHandler<T> = {}): T =>
  new Proxy(original, {
    ...traps,
    get: (target, key) => Reflect.get(Object.hasOwn(members, key) ? members : target, key),
  });

/** Node 20 lacks `groupBy`. */
function grouped(items: Iterable<unknown>, keyOf: (item: unknown, index: number) => unknown, asKey = (key) => key) {
  if (typeof keyOf !== "function") throw new TypeError("Not a function");
  const groups = new Map();
  let index = 0;
  for (const item of items) {
    const key = asKey(keyOf(item, index++));
    groups.set(key, [...(groups.get(key) ?? []), item]);
  }
  return groups;
}

const ES2024 = {
  Map: withMembers(Map, { groupBy: (items, keyOf) => grouped(items, keyOf) }),
  Object: withMembers(Object, { groupBy: (items, keyOf) => Object.fromEntries(grouped(items, keyOf, String)) }),
};

function holdsUrl(value: unknown, seen = new Set()): boolean {
  if (typeof value !== "object" || value === null || seen.has(value)) return false;
  if (/^URL/.test(value[Symbol.toStringTag] ?? "")) return true;
  seen.add(value);
  const inside = value instanceof Map || value instanceof Set ? [...value] : Object.values(value);
  return [...inside, value.cause].some((part) => holdsUrl(part, seen));
}

/** The standard cannot clone a URL or its parts. Node 20 makes an empty object of one. */
function clone(...args: [unknown]): unknown {
  if (holdsUrl(args[0])) throw namedError("DataCloneError", "A URL could not be cloned");
  return structuredClone(...args);
}

function stoppedClock(now: number): object {
  const stopped = (formatter: Intl.DateTimeFormat) => {
    const [format, toParts] = [formatter.format, formatter.formatToParts.bind(formatter)];
    return Object.defineProperties(formatter, {
      format: { value: (time = now) => format(time) },
      formatToParts: { value: (time = now) => toParts(time) },
    });
  };
  const make = (target, args) => stopped(new target(...args));
  const DateTimeFormat = new Proxy(Intl.DateTimeFormat, {
    construct: make,
    apply: (target, _, args) => make(target, args),
  });
  const traps: ProxyHandler<DateConstructor> = {
    construct: (_target, args) => Reflect.construct(Date, args.length > 0 ? args : [now]),
    apply: () => new Date(now).toString(),
  };
  return { Date: withMembers(Date, { now: () => now }, traps), Intl: withMembers(Intl, { DateTimeFormat }) };
}

function scopeFor(world: Surroundings, output: string[]): Record<string, unknown> {
  const print = (...values: unknown[]): void => {
    output.push(
      values.map((value) => (typeof value === "object" ? (JSON.stringify(value) ?? "") : String(value))).join(" "),
    );
  };
  function extract(instruction: unknown, data: unknown, schema: z.ZodType): unknown {
    if (!(schema instanceof z.ZodType)) throw new TypeError("Not a schema");
    const request = { instruction: String(instruction), data: asData(data, null) };
    const answer = world.extract({ ...request, schema: z.toJSONSchema(schema, { unrepresentable: "any" }) });
    if (Object(answer).$fail) throw namedError("NotEnoughInformationError", "The extractor had not enough information");
    return schema.parse(answer);
  }
  const console = { log: print, info: print, warn: print, error: print, debug: print, table: print };
  const scope = { ...ES2024, ...stoppedClock(world.now), user: { ...world.user }, z, print, console, extract };
  for (const tool of world.tools) {
    const [group, name] = tool.split(".") as [string, string];
    scope[group] ??= {};
    scope[group][name] = (args: unknown) => asData(world.callTool(tool, asData(byField(args), {})), null);
  }
  function NotEnoughInformationError(...args: []) {
    return Object.defineProperty(new Error(...args), "name", { value: "NotEnoughInformationError", writable: true });
  }
  return { ...scope, NotEnoughInformationError, structuredClone: clone, secret: (value: unknown) => clone(value) };
}

const AsyncFunction = (async () => {}).constructor as FunctionConstructor;

/** Runs a plan with the process in the user's time zone. A rejection that nothing handles counts as a throw. */
export async function inV8(program: string, world: Surroundings): Promise<{ output: string[]; thrown: unknown[] }> {
  const [output, thrown]: [string[], unknown[]] = [[], []];
  const scope = scopeFor(world, output);
  const listeners = process.listeners("unhandledRejection");
  // Changing the zone is slow.
  const { TZ = "UTC" } = process.env;
  const hostZone = TZ !== world.user.timeZone && /Date|date\(|Intl/.test(program) ? TZ : undefined;
  if (hostZone) process.env.TZ = world.user.timeZone;
  process.removeAllListeners("unhandledRejection").on("unhandledRejection", (reason) => thrown.push(reason));
  const start = async () =>
    AsyncFunction(...Object.keys(scope), `"use strict"; {\n${program}\n}`)(...Object.values(scope));
  start().catch((error) => thrown.push(error));
  // Every tool answers at once, so whatever will ever happen has happened by the next turn.
  await setImmediate();
  process.removeAllListeners("unhandledRejection");
  for (const listener of listeners) process.on("unhandledRejection", listener);
  if (hostZone) process.env.TZ = hostZone;
  return { output, thrown };
}
