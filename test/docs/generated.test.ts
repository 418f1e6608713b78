import { expect, test } from "vitest";
import { asWritten, upToDate } from "./generated.ts";

test.for([
  ["docs/language.md", "`toSorted`"],
  ["docs/reference.md", "`email.search`"],
])("%s is up to date (if not, run `npm run docs`)", ([page, entry]) => {
  expect(asWritten(page)).toContain(entry);
  expect(asWritten(page)).toBe(upToDate(page));
});
