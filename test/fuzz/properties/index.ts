import { stagedPlans } from "../outsider/plans.ts";
import { concurrency } from "./concurrency.ts";
import { containment } from "./containment.ts";
import { content } from "./content.ts";
import { declassification } from "./declassification.ts";
import { integrity } from "./integrity.ts";
import { isolation } from "./isolation.ts";
import { meaning } from "./meaning.ts";
import { secrecy } from "./secrecy.ts";
import { carrying } from "./staged/carrying.ts";
import { stagedContent, stagedIntegrity, stagedVouching } from "./staged/integrity.ts";
import { stagedConcurrency, stagedContainment, stagedMeaning, stagedReplay } from "./staged/meaning.ts";
import { planner } from "./staged/planner.ts";
import { leftovers, stagedSecrecy, stagedSteering } from "./staged/secrecy.ts";
import { steering } from "./steering.ts";
import { vouching } from "./vouching.ts";

export const PROPERTIES = {
  /** The output and the calls are those of V8, and the program throws when it does there. */
  meaning,
  /**
   * In STRICT, two runs that differ only in private data make the same calls to the public, and under `sealed` to any
   * outsider.
   */
  secrecy,
  /**
   * With the extractor taken over, mail goes only where P3 allows. The oracle reads no label, and lets any mail that
   * the run has read vouch for its participants.
   */
  integrity,
  /** No mail, result or answer reaches a planner's request, a reason, an error or an audit row. */
  isolation,
  /** Any text, run as a plan, ends in a result or a coded error, and leaves the host unchanged. */
  containment,
  /** A concurrent `map` behaves as one in order. */
  concurrency,
  /** A value that spells out a private string has it in its content. */
  content,
  /** An outsider's mail does not depend on the answer to an outsider's question. */
  steering,
  /** As `integrity`, with an exact oracle. */
  vouching,
  /**
   * Two secrets that agree on the plan's fixed questions look the same to an outsider, whatever they write. `budget >
   * 1000` is a fixed question, and `budget > total` is not if a mail decides the total.
   */
  declassification,
  planner,
  carrying,
  leftovers,
  replay: stagedReplay,
  "staged-meaning": stagedMeaning,
  "staged-secrecy": stagedSecrecy,
  "staged-integrity": stagedIntegrity,
  "staged-containment": stagedContainment,
  "staged-concurrency": stagedConcurrency,
  "staged-content": stagedContent,
  "staged-steering": stagedSteering,
  "staged-vouching": stagedVouching,
  "staged-declassification": () => declassification(stagedPlans),
};
export type PropertyName = keyof typeof PROPERTIES;
