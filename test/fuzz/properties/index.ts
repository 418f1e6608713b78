import { concurrency } from "./concurrency.ts";
import { containment } from "./containment.ts";
import { content } from "./content.ts";
import { declassification } from "./declassification.ts";
import { integrity } from "./integrity.ts";
import { isolation } from "./isolation.ts";
import { meaning } from "./meaning.ts";
import { secrecy } from "./secrecy.ts";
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
};
export type PropertyName = keyof typeof PROPERTIES;
