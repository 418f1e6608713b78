/**
 * V8 lets its heap grow to as much as four times what was live before it collects again. That is cheap for a small heap,
 * but when large runs follow one another, it leaves gigabytes of their garbage. So while runs hold much, V8 is told to
 * collect sooner. Unlike a forced collection, this still marks in the background, and holds no tenant up.
 */
import { setFlagsFromString } from "node:v8";

const TIGHT_GROWTH_PERCENT = 10;
/** V8 then chooses for itself. */
const AUTOMATIC = 0;

let percent = AUTOMATIC;

/** It holds for the whole process, from V8's next collection on. */
export function collectSooner(wanted: boolean): void {
  const next = wanted ? TIGHT_GROWTH_PERCENT : AUTOMATIC;
  if (next === percent) return;
  percent = next;
  setFlagsFromString(`--heap-growing-percent=${percent}`);
}
