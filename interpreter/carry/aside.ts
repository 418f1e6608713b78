import { ControlFlow } from "../labels/control-flow.ts";
import { History } from "../labels/history.ts";
import { PLAN } from "../labels/sources.ts";
import { Budget } from "../runtime/budget.ts";
import { DEFAULT_LIMITS } from "../runtime/limits.ts";
import { Machine, runAs } from "../runtime/machine.ts";
import { Meter } from "../runtime/meter.ts";
import type { Session } from "../runtime/session.ts";

/** Works on a run's values with a budget and a history of its own. The run may have used up its budget. */
export function runAside<T>(session: Session, work: () => T): T {
  const meter = new Meter(new Budget(DEFAULT_LIMITS));
  return runAs(new Machine(session, meter, new ControlFlow(false, new History(), PLAN), false), work);
}
