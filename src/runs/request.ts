/** What a run is asked to do. A journal holds it, so like the entries it is stated once, as a schema. */
import { z } from "zod";
import { Conversation } from "./conversation/conversation.ts";
import { type Described, limits, text, texts, user } from "./journal/fields.ts";
import { ceilings, date, mode } from "./settings.ts";

/** Plain data. With the same request and journal, a run takes the same path. */
export const RunRequest = z.object({
  /** An intent for the planner, or a `program` to run as it is, without repairs. */
  intent: text.optional(),
  program: text.optional(),
  /** The plans come from a scenario, and no model wrote them. It only changes how the run is reported. */
  scripted: z.boolean().optional(),
  user,
  /** The run's clock, in ISO form. */
  now: date,
  mode,
  emailId: text.optional(),
  /** What the earlier turns left. Without it, the request stands alone. */
  conversation: Conversation.optional(),
  /** The caller passes on only the output that is `untouched`, so any other list counts as not printed. */
  untouchedOutputOnly: z.boolean().optional(),
  /** Default: every tool. */
  toolsAvailable: texts.optional(),
  /** Hold every write and every call with an audience, until an `approval` entry covers it. */
  propose: z.boolean().optional(),
  /** No person is behind the run, as when a rule or a timer started it. Mail that it sends says so. */
  unattended: z.boolean().optional(),
  /** Whether the user may approve a blocked call. Default: true. */
  approvals: z.boolean().optional(),
  /** Default: 3. */
  maxRepairs: z.number().optional(),
  /** How many `map` callbacks may wait for the extractor or a read at once. Default: 32. */
  concurrency: z.number().optional(),
  limits: limits.optional(),
  /** How far the user may raise each limit that `limits` leaves at its default. With none, a limit fails the run. */
  ceilings: ceilings.optional(),
});
export type RunRequest = Described<typeof RunRequest>;
