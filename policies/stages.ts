/** The rules for a plan that follows another. Like P2 they apply beneath every policy, but the user can lift them. */
import type { Call } from "./call.ts";
import type { Finding } from "./verdict.ts";

/** A write, as far as it takes to know it again: a planner that tries once more will not choose the same words. */
export interface DoneWrite {
  readonly tool: string;
  readonly audience: readonly string[] | "public";
  /** The records that it referred to, each as its kind and id. */
  readonly records: readonly string[];
}

export const recordKey = ({ kind, id }: { readonly kind: string; readonly id: string }): string => `${kind} ${id}`;

const keyOf = (tool: string, records: readonly string[]): string =>
  JSON.stringify([tool, [...new Set(records)].sort()]);

/** An account is shown as the plan wrote it, and `Octo` is `octo`. */
const inOneCase = (audience: readonly string[]): ReadonlySet<string> =>
  new Set(audience.map((one) => one.toLowerCase()));

const isWithin = (some: ReadonlySet<string>, all: ReadonlySet<string>): boolean =>
  some.size <= all.size && [...some].every((one) => all.has(one));

/** The writes of a run's earlier plans, and of earlier turns that stopped or may have. */
export class DoneWrites {
  private readonly audiences = new Map<string, ReadonlySet<string>[]>();

  add({ tool, audience, records }: DoneWrite): void {
    const key = keyOf(tool, records);
    if (!this.audiences.has(key)) this.audiences.set(key, []);
    this.audiences.get(key)?.push(inOneCase(audience === "public" ? [] : audience));
  }

  /** One recipient more or fewer does not make it another write. */
  areRepeatedBy({ tool, refers, recipients }: Call): boolean {
    if (this.audiences.size === 0) return false;
    const records = refers.flatMap(({ record }) => (record ? recordKey(record) : []));
    const audience = inOneCase(recipients.map(({ address }) => address));
    const earlier = this.audiences.get(keyOf(tool, records)) ?? [];
    return earlier.some((before) => isWithin(before, audience) || isWithin(audience, before));
  }
}

const needsApproval = (rule: string, reason: string): Finding => ({
  rule,
  outcome: "hard_blocked",
  reason,
  approvable: true,
});

const P10 = needsApproval("P10", "An outsider's text had a say in how an earlier plan ended, and so in this plan.");
const REPEAT = needsApproval(
  "repeat",
  "An earlier plan has made a write with the same tool, recipients and records. If that is harmless, declare the tool `idempotent`.",
);

export function stageFindings(call: Call): Finding[] {
  const { effect, declares, isPlannedByOutsider, doneWrites } = call;
  const acts = effect === "write" || declares.audience !== "nobody";
  const repeats = effect === "write" && !declares.idempotent && doneWrites.areRepeatedBy(call);
  return [...(isPlannedByOutsider && acts ? [P10] : []), ...(repeats ? [REPEAT] : [])];
}
