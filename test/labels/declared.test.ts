import { describe, expect, test } from "vitest";
import { FROM_PLAN } from "../../interpreter/labels/label.ts";
import { labellerFor, RecordLabeller } from "../../interpreter/labels/labeller.ts";
import { joinContent, steer } from "../../interpreter/labels/mixing.ts";
import { variableSource } from "../../interpreter/labels/new-sources.ts";
import { join, PLAN } from "../../interpreter/labels/sources.ts";
import { restore, restoreVariableLabel, storeLabel, storeVariableLabel } from "../../interpreter/labels/stored.ts";
import { recordsIn, sourcesIn } from "../../interpreter/labels/walk.ts";
import { joinStored } from "../../src/tools/one-record.ts";
import { by, call, fact, label, source, text } from "./fixtures.ts";

const stored = (content, choice) => JSON.parse(JSON.stringify(storeLabel(label(content, choice))));

describe("a declaration", () => {
  const labelling = {
    record: { kind: "file", id: "f" },
    author: by("a"),
    readers: ["b", "a"],
    raw: true,
    shape: { envelope: true, raw: true, readers: ["a"] },
    parts: [
      { fields: ["id"], trusted: true },
      { fields: ["id", "owner"], readers: "public", decidedBy: [stored(fact(["c"]))] },
    ],
    fields: { child: { readers: ["a"], items: [{ trusted: true, readers: ["b"] }] } },
  };
  const labeller = () => labellerFor(labelling, call());

  test("that says nothing is untrusted, and the user's alone", () => {
    expect(source()).toMatchObject({
      trusted: false,
      readers: [],
      raw: false,
      written: false,
      lookedUp: false,
      tools: ["t"],
    });
  });

  test.each(["private", "Public", "bob@corp.example", null, 1])(
    "whose readers are %j is the user's alone",
    (readers) => {
      expect(source({ readers })).toMatchObject({ public: false, readers: [] });
    },
  );

  test("that has no structure gives every part the same label, and a shape that is not raw", () => {
    const uniform = labellerFor({ raw: true }, call());
    for (const each of [uniform.reference, uniform.child("x").child(0).own, uniform.keyLabel("x")])
      expect(each).toBe(uniform.own);
    expect(uniform.shape).toMatchObject({ content: { raw: false, trusted: false }, choice: PLAN });
    expect(uniform.declares("x")).toBe(false);
  });

  test("labels each field by the first part that names it, and the rest as the record", () => {
    const record = labeller();
    expect(record.child("id").own.content).toMatchObject({
      trusted: true,
      raw: false,
      readers: ["a", "b"],
      fields: ["id"],
      author: undefined,
    });
    expect(record.child("owner").own).toMatchObject({
      content: { trusted: false, public: true, author: by("a") },
      choice: { readers: ["c"] },
    });
    expect(record.child("other").own.content).toMatchObject({
      raw: true,
      record: { kind: "file", id: "f", readers: ["a", "b"] },
    });
    for (const key of ["other", "constructor", 0]) expect(record.child(key).own).toBe(record.own);
    expect(record.child("id")).toBe(record.child("id"));
  });

  test("takes declared keys for the tool's words, and any other for data", () => {
    const record = labeller();
    expect(record.keyLabel("id")).toBe(FROM_PLAN);
    expect(record.keyLabel("other")).toBe(record.own);
  });

  test("labels the shape, and whether there is a container at all", () => {
    const [record, list] = [labeller(), labellerFor({ shape: { readers: ["a"] } }, call())];
    expect(record.shape.content).toMatchObject({ raw: false, outsiderText: false, readers: ["a"] });
    expect([record.reference.content, record.reference.choice.readers, list.reference.choice.readers]).toEqual([
      PLAN,
      ["a", "b"],
      ["a"],
    ]);
    expect(record.child("child").shape.content.readers).toEqual(["a"]);
    expect(list.child(0).own).toBe(list.own);
  });

  test("gives nested records their own labels, all of which a referring call sends", () => {
    const list = labeller().child("child");
    expect([list.child(0).own.content.trusted, list.child(1).own.content.trusted, list.declares("x")]).toEqual([
      true,
      false,
      false,
    ]);
    const { whole } = new RecordLabeller(labelling, call());
    expect([sourcesIn(whole.content).length, whole.content.readers, whole.choice.readers]).toEqual([6, [], ["c"]]);
    expect(sourcesIn(new RecordLabeller({}, call()).whole.content)).toHaveLength(1);
  });

  test("takes on what the call says of the result", () => {
    expect(source({ trusted: true }, { asked: true }).lookedUp).toBe(true);
    expect(source({ readers: ["a"] }, { steered: true })).toMatchObject({ steered: true, steeredReaders: ["a"] });
    expect(source({ trusted: true, readers: "public" }, { argumentContent: text("m", ["a"]) })).toMatchObject({
      trusted: false,
      readers: ["a"],
    });
  });
});

describe("a stored label", () => {
  const back = (written, readers) =>
    labellerFor({ trusted: true, stored: written, readers }, call({ tools: ["store"] })).own;

  test("comes back as it was written, for the store's readers at most", () => {
    const { content, choice } = back(
      stored(variableSource(text("m", ["a", "b"]), { kind: "variable" }), steer(fact(["c"]))),
      ["a", "z"],
    );
    expect(content).toMatchObject({
      trusted: false,
      extracted: true,
      readers: ["a"],
      askers: ["a", "b"],
      author: by("a"),
      tools: ["store", "t"],
    });
    expect(content.steeredReaders).toBe("public");
    expect(choice).toMatchObject({ steered: true, steeredReaders: ["c"], origin: { kind: "stored" } });
    expect(recordsIn(content)).toEqual([]);
    expect(back(stored(steer(fact(["a", "b"]))), ["a"]).content.steeredReaders).toEqual(["a"]);
  });

  test("of a literal is trusted, and no longer public or the plan's", () => {
    expect(back(stored(), ["a"])).toMatchObject({
      content: { trusted: true, readers: ["a"], written: false, askers: [] },
      choice: PLAN,
    });
    expect(restore(stored().content)).toBe(PLAN);
    expect(restore(stored(fact("public")).content).written).toBe(false);
    expect(restore({ ...stored().content, readers: [] }).readers).toEqual([]);
  });

  test("is a record of its own, with an unknown reader once only the user reads it", () => {
    const { content } = back(stored(text("m", ["a"])), []);
    expect(content.askers).toBe("public");
    expect(joinContent(content, join(content, fact("public"))).mixed).toBe(false);
    expect(joinContent(content, join(content, back(stored(), "public").content)).mixed).toBe(false);
    expect(joinContent(content, fact(["a"])).mixed).toBe(true);
  });

  test("mixes with what is appended to it", () => {
    const joined = back(joinStored(stored(fact([]), fact(["a", "b"])), stored(text("m", ["a"]), fact(["b"]))), []);
    expect(joined).toMatchObject({ content: { mixed: true }, choice: { readers: ["b"] } });
  });

  test.each([
    [127, 127],
    [128, 0],
  ])("of a variable made from %i mails remembers %i", (count, remembered) => {
    const content = Array.from({ length: count }, (_, id) => text(`${id}`, ["a"])).reduce(join);
    const restored = restoreVariableLabel("var_1", storeVariableLabel(label(content, fact([]))));
    expect(restored).toMatchObject({
      content: { extracted: true, readers: ["a"], origin: { kind: "variable", variableId: "var_1" } },
      choice: { readers: [] },
    });
    expect(recordsIn(restored.content)).toHaveLength(remembered);
  });
});

describe("a field that is there", () => {
  test("rests on nothing more if the tool declares it, and is otherwise left to the slow path", () => {
    const record = labellerFor({ parts: [{ fields: ["a"] }, { fields: ["b", "c"], trusted: true }] }, call());
    for (const key of ["a", "c"]) expect(record.present(key)).toBe(record.child(key).own);
    expect(record.present("other")).toBeUndefined();
    expect(labellerFor({ parts: [{ fields: ["a"] }], fields: { a: {} } }, call()).present("a")).toBeUndefined();
  });

  test("rests on the shape under one label for everything", () => {
    const uniform = labellerFor({ raw: true, decidedBy: [stored(fact(["c"]))] }, call());
    const { content, choice } = uniform.present("x");
    expect(content).toBe(uniform.own.content);
    expect(choice).toMatchObject({ trusted: false, raw: false });
    expect(sourcesIn(choice)).toEqual(expect.arrayContaining(sourcesIn(uniform.own.choice)));
    expect(uniform.present("y")).toBe(uniform.present("x"));
  });
});
