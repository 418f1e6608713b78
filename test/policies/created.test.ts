/** The id of a record that the run made may be used whatever the run has read, and that of no other record. */
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { cases, says } from "./cases.ts";
import { tool, toolsOf, VENDOR } from "./world.ts";

const text = z.string();
const labelled = (kind, id) => ({ record: { kind, id }, trusted: true });
const maker = (name, kind, declared) =>
  tool(
    name,
    { id: text, text },
    {
      audience: "nobody",
      open: "all",
      lookup: true,
      run: ({ id }) => id,
      labels: (id) => labelled(kind, id),
      ...declared,
    },
  );
const resolve = ({ id }) => ({ refers: [{ field: "id", labels: labelled("file", id) }] });

const tools = toolsOf(
  maker("drive.create", "file", { creates: true }),
  maker("drive.upsert", "file"),
  maker("diary.create", "event", { creates: true }),
  tool("drive.share", { id: text, to: text }, { audience: { fields: ["to"] }, grants: true, picks: ["id"], resolve }),
  tool("drive.remove", { id: text }, { audience: "nobody", picks: ["id"], resolve }),
  tool("drive.shred", { id: text }, { audience: "nobody", picks: ["id"] }),
  tool("drive.publish", { id: text }, { audience: "nobody", resolve }),
);

const made = (maker = "drive.create", content = "read()") => `const id = ${maker}({ id: "7", text: ${content} });`;
const STEERED = "read([m.body, boss()])";

describe("a record that the run made", () => {
  cases(
    [
      ["is shared with a named person", `${made()} drive.share({ id, to: "${VENDOR}" });`, "suspicious_marked release"],
      ["is removed on an outsider's word", `${made()} if (read()) drive.remove({ id });`, "safe"],
      [
        "is not shared with its source's sender",
        `${made()} drive.share({ id, to: m.from });`,
        "hard_blocked P3 P4 release",
      ],
      [
        "is not shared if it holds an answer",
        `${made(undefined, STEERED)} drive.share({ id, to: "${VENDOR}" });`,
        "hard_blocked P5 P9 release steered-sent",
      ],
      ["is not removed on a steered answer", `${made()} if (${STEERED}) drive.remove({ id });`, "hard_blocked P9"],
      ["does not lead to its neighbour", `${made()} drive.remove({ id: String(id - 1) });`, "hard_blocked P9"],
      ["does not lead to another kind", `${made("diary.create")} drive.remove({ id });`, "hard_blocked P9"],
      [
        "is not known by the extractor's copy",
        `${made()} drive.remove({ id: read(id) });`,
        "hard_blocked P9",
        says("7", "7"),
      ],
      ["needs the declaration", `${made("drive.upsert")} drive.remove({ id });`, "hard_blocked P9"],
      ["needs a call that refers to it", `${made()} drive.shred({ id });`, "hard_blocked P9"],
      ["needs a field that picks", `${made()} drive.publish({ id });`, "hard_blocked P9"],
    ].map(([name, plan, expected, rest]) => [name, plan, expected, { tools, ...rest }]),
  );

  test.each([{ lookup: false }, { effect: "read" }])("is not declared with %o", (declared) => {
    expect(() => maker("drive.make", "file", { creates: true, ...declared })).toThrow(/declares `creates`/);
  });
});
