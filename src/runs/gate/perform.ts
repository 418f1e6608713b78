/** Running a tool that the policy has allowed. */
import type { Call } from "../../../policies/index.ts";
import type { Delivery } from "../../tools/delivery.ts";
import { type CallContext, type Tool, ToolError } from "../../tools/tool.ts";
import { type AskAgain, secondsToWait, type WaitWindow } from "../../tools/waiting.ts";
import type { ResultEntry, WaitEntry } from "../journal/entries.ts";
import type { RunState } from "../state.ts";
import { endsRun } from "../stop.ts";
import { RunContext } from "../tool-context.ts";
import type { PreparedCall } from "./prepare.ts";
import { storeArguments } from "./stored-arguments.ts";

export interface Performed extends Pick<ResultEntry, "performed" | "answer" | "notice" | "delivery"> {
  /** What the tool threw, if that was not a `ToolError`. */
  readonly fault?: unknown;
  readonly askAgain?: AskAgain | undefined;
}

export const refusal = (message: string): Performed => ({ performed: false, answer: { kind: "error", message } });

type Running = ReturnType<Tool["run"]>;
type FailedAnswer = Extract<ResultEntry["answer"], { kind: "error" }>;

/** The failure that a plan may catch, if the tool threw one. A code that it does not declare promises nothing. */
export function errorIn({ signature: { errors = {} } }: Tool, fault: unknown): FailedAnswer | undefined {
  if (!(fault instanceof ToolError)) return undefined;
  const { message, readers, restricted, code } = fault;
  const failed = { kind: "error", message, readers, ...(restricted && { restricted }) } as const;
  if (code === undefined) return failed;
  return Object.hasOwn(errors, code) ? { ...failed, message: errors[code] as string, code } : undefined;
}

/** What a tool tells the caller, apart from its result. */
type Remarks = { -readonly [Field in "notice" | "delivery"]?: Performed[Field] };

/** Such as that of a redirect or a link to another site, which the user has approved. */
const isOutsidersUrl = ({ recipients }: Call): boolean =>
  recipients.some(({ isOrigin, content }) => isOrigin && !content.trusted);

function contextFor(
  run: RunState,
  { view, labels, resolution }: PreparedCall,
  remarks: Remarks,
  window?: WaitWindow,
): CallContext {
  const recipients: Record<string, string[]> = {};
  for (const { field, address } of view.recipients) {
    recipients[field] ??= [];
    if (!recipients[field].includes(address)) recipients[field].push(address);
  }
  return Object.assign(new RunContext(run), {
    recipients,
    resolution,
    window: window ?? { since: run.request.now, until: run.request.now },
    withoutCredentials: view.followsLink || isOutsidersUrl(view),
    notice: (notice: string) => void Object.assign(remarks, { notice }),
    reportDelivery: (delivery: Delivery) => void Object.assign(remarks, { delivery }),
    labelOf: (...fields: string[]) => labels.stored(fields, view),
    storeArguments: (...fields: string[]) => storeArguments(view, fields),
  });
}

async function perform(run: RunState, prepared: PreparedCall, window?: WaitWindow): Promise<Performed> {
  const { tool, view, resolution } = prepared;
  const { interruption } = run;
  if (resolution.problem !== undefined) return refusal(resolution.problem);
  const remarks: Remarks = {};
  const callTool = async (): Running => tool.run(tool.parse(view.args), contextFor(run, prepared, remarks, window));
  const { share, writesOnce } = run.ports;
  const start = (): Running => (share ? share.perform(tool, callTool) : callTool());
  const write = (): Running => (writesOnce?.(tool.name) ? start() : interruption.waitForWrite(start));
  try {
    const { value, labels, deferred, redirects, askAgain } = await (view.effect === "write"
      ? write()
      : interruption.wait(start()));
    // A run with no journal could not start again for a text, so it loads them all.
    if (deferred && !run.ports.journal) await run.texts.loadAll(tool.name, deferred);
    return { performed: true, answer: { kind: "value", value, labels, deferred, redirects }, askAgain, ...remarks };
  } catch (fault) {
    const mayBeRepeated = view.effect === "write" && tool.signature.idempotent && !endsRun(fault);
    const error =
      errorIn(tool, fault) ?? (mayBeRepeated ? { kind: "error", message: `${tool.name} failed.` } : undefined);
    return error
      ? { performed: true, answer: error, ...remarks }
      : { performed: true, answer: { kind: "unknown" }, fault };
  }
}

/** The call's audit row must be committed first. `recorded` is its wait, if that has begun already. */
export function performOrWait(run: RunState, prepared: PreparedCall, recorded?: WaitEntry): Promise<Performed> {
  const { tool, view, resolution, call, step } = prepared;
  const { waits } = tool.signature;
  if (!waits || step === undefined || resolution.problem !== undefined) return perform(run, prepared);
  const seconds = recorded?.seconds ?? secondsToWait(tool.parse(view.args), waits) ?? 0;
  const waiting = { step, tool: tool.name, place: call, seconds };
  return run.waits.untilAnswered(waiting, recorded, (window) => perform(run, prepared, window));
}
