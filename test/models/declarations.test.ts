import { expect, test } from "vitest";
import { declareTools, defineTool, plannerRequest, z } from "../../src/index.ts";
import { mailPack } from "../../src/packs/index.ts";

const tool = (name, args, result, rest = {}) =>
  defineTool({ name, description: "Does\n it.", args, result, audience: "nobody", run: () => null, ...rest }).signature;

test("a titled type is declared once", () => {
  const note = z.object({ id: z.string(), tags: z.array(z.enum(["a", "b"])).optional() }).meta({ title: "Note" });
  const text = declareTools([
    tool("notes.all", z.object({}), z.array(note)),
    tool("notes.get", z.object({ id: z.string().describe("its id") }), note.nullable(), { audience: "public" }),
  ]);
  expect(text.split("\n")).toEqual([
    'type Note={id:string,tags?:("a"|"b")[]}',
    "notes.all():Note[] // Does it.",
    "notes.get({id:string/*its id*/}):Note|null // [public] Does it.",
  ]);
});

test("two types with one title stay apart", () => {
  const titled = (shape) => z.object(shape).meta({ title: "Item" });
  const text = declareTools([tool("a", titled({}), titled({ x: z.number() })), tool("b", z.any(), titled({}))]);
  expect(text).toContain("type Item={x:number}\ntype Item2={}\na():Item // Does it.\nb(any):Item2");
});

test("records, tuples and recursive types", () => {
  const tree = z.object({ children: z.array(z.lazy(() => tree)) });
  const result = z.object({ "a-b": z.record(z.string(), z.tuple([z.string(), z.int()])), tree });
  expect(declareTools([tool("walk", z.object({}), result)])).toBe(
    'type Nested={children:Nested[]}\nwalk():{"a-b":Record<string,[string,number]>,tree:Nested} // Does it.',
  );
});

test("definitions that each use the next twice stay small", () => {
  const level = (n) => ({ properties: { a: { $ref: `#/$defs/${n + 1}` }, b: { $ref: `#/$defs/${n + 1}` } } });
  const $defs = Object.fromEntries(Array.from({ length: 60 }, (_, n) => [n, level(n)]));
  const signature = { ...tool("wide", z.object({}), z.null()), result: { $ref: "#/$defs/0", $defs } };
  expect(declareTools([signature]).length).toBeLessThan(5000);
});

test("mail habits come only with the mail pack's tools, and a variable shows its id and schema", () => {
  const request = {
    intent: "Go.",
    user: { address: "ana@corp.example", name: "Ana", timeZone: "UTC" },
    variables: [{ id: "var_1", schema: { type: "number" } }, { id: "var_2" }],
  };
  const offering = (signature) => plannerRequest({ ...request, tools: [signature] });
  const mailGet = mailPack.tools.find(({ name }) => name === "email.get").signature;
  const namesake = tool("email.get", z.object({}), z.null());
  expect(offering(mailGet).system).toContain("only through extract()");
  expect(offering(namesake).system).not.toContain("only through extract()");
  expect(offering(namesake).messages[0].content).toContain("const $var_1:number\ndeclare const $var_2:any");
});
