/** A run's settings as schemas, for each place that takes them: the library, a configuration and a scenario file. */
import { z } from "zod";
import { DEFAULT_LIMITS, type Limits } from "../../interpreter/runtime/limits.ts";
import { isTimeZone } from "../../interpreter/time/index.ts";
import type { CallLimits } from "./run.ts";

export const count = z.int().positive();
export const mode = z.enum(["STRICT", "NORMAL"]);
export const timeZone = z.string().refine(isTimeZone, "must be an IANA time zone, like Europe/Paris");
export const date = z.string().refine((given) => !Number.isNaN(Date.parse(given)), "must be a date in ISO form");
export const limitName = z.enum(Object.keys(DEFAULT_LIMITS) as (keyof Limits)[]);

export const DEFAULT_CEILINGS: CallLimits = { toolCalls: 100_000, extractions: 20_000, audienceCalls: 1000 };
export const ceilings = z.partialRecord(z.enum(["toolCalls", "extractions", "audienceCalls"]), count);

export const tuning = z
  .object({
    approvals: z.boolean(),
    maxRepairs: z.int().min(0).max(10),
    concurrency: count,
    limits: z.partialRecord(limitName, count),
    ceilings,
  })
  .partial();
