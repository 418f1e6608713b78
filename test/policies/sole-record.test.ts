/** A record that the user's words found alone may be written to after reading the text that is written, and no other. */
import { describe } from "vitest";
import { z } from "zod";
import { cases, says } from "./cases.ts";
import { tool, toolsOf } from "./world.ts";

const text = z.string();
const FILES = [
  { id: "1", name: "groceries", text: "Milk" },
  { id: "2", name: "recipe for cake", text: "Eggs" },
  { id: "3", name: "recipe for soup", text: "Leeks" },
];
const labelled = ({ id }) => ({
  record: { kind: "file", id },
  shape: { envelope: true },
  parts: [{ fields: ["id"], trusted: true }],
});
const LOOKUP = { effect: "read", audience: "nobody", lookup: true };

const tools = toolsOf(
  tool(
    "drive.find",
    { name: text },
    {
      ...LOOKUP,
      run: ({ name }) => FILES.filter((file) => file.name.includes(name)),
      labels: (found) => ({ shape: { envelope: true }, onlyObjects: true, items: found.map(labelled) }),
    },
  ),
  tool("drive.append", { id: text, text }, { audience: "nobody", picks: ["id"], open: ["text"] }),
  tool("drive.remove", { id: text }, { audience: "nobody", picks: ["id"] }),
);

const find = (name) => `drive.find({ name: "${name}" })`;
const LIST = `${find("groceries")}[0].id`;
const CAKE = `read(${find("cake")}[0].text)`;
const append = (id, added = CAKE) => `const text = ${added}; drive.append({ id: ${id}, text });`;
const BLOCKED = "hard_blocked P9";

describe("the only match of a lookup", () => {
  cases(
    [
      ["takes another record's text", append(LIST), "safe"],
      [
        "takes a mail's text, if it has any",
        `const text = read(); if (text) drive.append({ id: ${LIST}, text });`,
        "safe",
      ],
      ["is not one of two matches", append(`${find("recipe")}[0].id`, "read()"), BLOCKED],
      [
        "is not the match that the text stops at",
        `const text = read(); for (const { id } of ${find("recipe")}) if (text) drive.append({ id, text });`,
        BLOCKED,
      ],
      [
        "is not one of two, for having been found alone before",
        `${find("cake")}; ${append(`${find("recipe")}[0].id`, "read()")}`,
        BLOCKED,
      ],
      ["is not chosen by the text", append(`text ? ${LIST} : ${find("soup")}[0].id`), BLOCKED],
      ["is not searched for by the text", append("drive.find({ name: text })[0].id"), BLOCKED, says("soup")],
      ["does not lead to its neighbour", append(`String(${LIST} * 3)`), BLOCKED],
      ["is not written to on a third record's word", `if (read()) { ${append(LIST)} }`, BLOCKED],
      ["is not written to on a steered answer", append(LIST, "read([m.body, boss()])"), BLOCKED],
      ["is not written to on the word of text that is left out", `${CAKE}; ${append(LIST, '"Tea"')}`, BLOCKED],
      [
        "is not written to on the word of a mail that gives only its date",
        `if (read()) { ${append(LIST, "m.date")} }`,
        BLOCKED,
      ],
      ["is not removed on another record's word", `if (${CAKE}) drive.remove({ id: ${LIST} });`, BLOCKED],
    ].map(([name, plan, expected, rest]) => [name, plan, expected, { tools, ...rest }]),
  );
});
