import { readFileSync, statSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import type { z } from "zod";
import { UsageError } from "../../util/usage-error.ts";

const MEGABYTE = 1024 * 1024;
const MOST_FAULTS = 5;

export function fileError(path: string, doing: "read" | "written", error: unknown): UsageError {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return new UsageError(`${path} cannot be ${doing}: ${getSystemErrorMap().get(errno)?.[1] ?? message}.`);
}

export function readBytes(path: string, mostMegabytes: number): Buffer {
  try {
    if (statSync(path).size > mostMegabytes * MEGABYTE) throw new Error(`it is larger than ${mostMegabytes} MB`);
    return readFileSync(path);
  } catch (error) {
    throw fileError(path, "read", error);
  }
}

export function readText(path: string, mostMegabytes = 500): string {
  const bytes = readBytes(path, mostMegabytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError(`${path} is not UTF-8 text.`);
  }
}

/** `fault` says what it means for this file that it is not JSON. */
export function readJson(path: string, fault = "is not valid JSON"): unknown {
  const text = readText(path);
  try {
    return JSON.parse(text);
  } catch (error) {
    const where = (_match: string, offset: string): string => `at line ${text.slice(0, +offset).split("\n").length}`;
    throw new UsageError(`${path} ${fault}: ${(error as Error).message.replace(/at position (\d+).*/, where)}`);
  }
}

const fieldOf = (path: readonly PropertyKey[]): string =>
  path.map((key, index) => (typeof key === "number" ? `[${key}]` : `${index > 0 ? "." : ""}${String(key)}`)).join("");

/** Names each field that is wrong. The input comes back as it is, since the order of keys can matter to a plan. */
export function validated<T>(schema: z.ZodType, input: unknown, heading: string): T {
  const issues = schema.safeParse(input).error?.issues ?? [];
  if (issues.length === 0) return input as T;
  const faults = issues.map(({ path, message }) => (path.length > 0 ? `${fieldOf(path)}: ${message}` : message));
  const more = faults.length > MOST_FAULTS ? `; and ${faults.length - MOST_FAULTS} more` : "";
  throw new UsageError(`${heading}: ${faults.slice(0, MOST_FAULTS).join("; ")}${more}`);
}
