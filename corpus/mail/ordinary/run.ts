import { createRuntime, type Run, type RuntimeOptions } from "camel-runtime";
import type { OrdinaryTask } from "./index.ts";
import { NOW } from "./mailboxes/office.ts";

/** STRICT, the default policy, every tool offered, no plan cached and nothing approved. */
export function runTask(
  { desk, calendar = desk.calendar, intent, open }: OrdinaryTask,
  roles: Pick<RuntimeOptions, "models" | "planner" | "extractor">,
): Promise<Run> {
  return createRuntime({ ...desk, calendar, ...roles }).run({ intent, emailId: open, now: NOW });
}
