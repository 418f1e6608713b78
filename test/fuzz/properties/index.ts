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
  meaning,
  secrecy,
  integrity,
  isolation,
  containment,
  concurrency,
  content,
  steering,
  vouching,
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
