import { expect, test } from "vitest";
import { asWritten, PAGES, upToDate } from "./generated.ts";

// docs/auditing.md counts lines of code, so test/structure/auditing.test.ts checks only its list of files.
const pages = Object.keys(PAGES).filter((page) => page !== "docs/auditing.md");

test.for(pages)("%s is up to date (if not, run `npm run docs`)", (page) => {
  const blocks = Array.from(asWritten(page).matchAll(/<!-- generated: (\w+) -->/g), ([, name]) => name);
  expect(blocks.toSorted()).toEqual(Object.keys(PAGES[page]).sort());
  expect(asWritten(page)).toBe(upToDate(page));
});

test.for([
  ["docs/commands.md", "--pruned-before"],
  ["docs/language.md", "`toSorted`"],
  ["docs/reference.md", "`email.search`"],
  ["docs/routes.md", "| `POST …/execute` | `genie`, `user`, `researcher` |"],
  ["docs/settings.md", "| `PORT` | `8080` | The port to listen on. |"],
  ["docs/types.md", "| `grants` | `boolean` | It gives its audience money"],
])("%s has %s", ([page, entry]) => {
  expect(asWritten(page)).toContain(entry);
});

test("each of the 20 acceptance criteria has a test", () => {
  expect(new Set(asWritten("docs/criteria.md").match(/^\| \d+ /gm)).size).toBe(20);
});
