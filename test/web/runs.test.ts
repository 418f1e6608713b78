/** Links and redirects in runs that stop, resume and replay. No tool here makes a request. */
import { expect, test } from "vitest";
import { createRuntime, Deferred, deferrable, defineTool, Redirect, z } from "../../src/index.ts";
import { camel, folderWith } from "../workbench/support.ts";

const NEWS = "https://news.example";

function browsing(pages, answers, more = []) {
  const fetched = [];
  const get = defineTool({
    name: "site.get",
    description: "",
    args: z.object({ url: z.string(), query: z.string().optional() }),
    result: z.string(),
    effect: "read",
    audience: { origin: "url" },
    run(args, { withoutCredentials }) {
      fetched.push([...Object.values(args), ...(withoutCredentials ? ["anonymous"] : [])].join(" "));
      return pages[args.url] ?? "Nothing.";
    },
  });
  const extractor = { extract: async () => ({ kind: "value", value: answers.shift() }) };
  return { fetched, runtime: createRuntime({ user: "me@corp.example", tools: [get, ...more], extractor }) };
}

const NEXT = `const next = (page) => site.get({ url: extract("Next?", page, z.string()) });`;

test("a redirect is a call of its own, with no other argument and no credentials", async () => {
  const { runtime, fetched } = browsing({ [`${NEWS}/a`]: new Redirect("b"), [`${NEWS}/b`]: "Here." }, []);
  const run = await runtime.run({ program: `print(site.get({ url: "${NEWS}/a", query: "cats" }));` });
  expect(run.output).toEqual([{ text: "Here.", trusted: false }]);
  expect(fetched).toEqual([`${NEWS}/a cats`, `${NEWS}/b anonymous`]);
  expect(run.journal.filter(({ type }) => type === "verdict").map(({ step, args }) => [step, args])).toEqual([
    [0, { url: `${NEWS}/a`, query: "cats" }],
    [1, { url: `${NEWS}/b` }],
  ]);
});

test("a redirect to another origin waits for the user, and nothing is fetched twice", async () => {
  const pages = { [`${NEWS}/a`]: new Redirect("https://other.example/x"), "https://other.example/x": "There." };
  const { runtime, fetched } = browsing(pages, []);
  const run = await runtime.run({ program: `print(site.get({ url: "${NEWS}/a" }));` });
  expect(run.pending).toMatchObject([
    { args: { url: "https://other.example/x" }, audience: ["https://other.example"] },
  ]);
  expect(fetched).toEqual([`${NEWS}/a`]);
  expect((await run.approve()).output).toEqual([{ text: "There.", trusted: false }]);
  expect(fetched).toEqual([`${NEWS}/a`, "https://other.example/x anonymous"]);
});

test.each([
  ["a", "more than 5 times", 6],
  ["file:///etc/hosts", "cannot be fetched", 1],
  ["https://me:pw@news.example/", "cannot be fetched", 1],
])("a redirect to %s ends in an error that the plan can catch", async (location, message, requests) => {
  const { runtime, fetched } = browsing({ [`${NEWS}/a`]: new Redirect(location) }, []);
  const run = await runtime.run({ program: `try { site.get({ url: "${NEWS}/a" }); } catch (e) { print(e.message); }` });
  expect(run.output[0].text).toContain(message);
  expect(fetched).toHaveLength(requests);
});

test("a resumed run follows the links of a page that it has from its journal", async () => {
  const { runtime, fetched } = browsing({ [`${NEWS}/a`]: `On to ${NEWS}/b` }, [`${NEWS}/b`]);
  const program = `${NEXT} const page = site.get({ url: "${NEWS}/a" }); site.get({ url: secret("${NEWS}/9M") }); next(page);`;
  const run = await runtime.run({ program });
  expect(run.status).toBe("blocked");
  expect((await run.approve()).status).toBe("completed");
  expect(fetched).toEqual([`${NEWS}/a`, `${NEWS}/9M`, `${NEWS}/b anonymous`]);
});

test("the links of a deferred text are its record's own", async () => {
  const letter = defineTool({
    name: "letter",
    description: "",
    args: z.object({}),
    result: z.object({ body: deferrable }),
    effect: "read",
    audience: "nobody",
    labels: { record: { kind: "letter", id: "1" }, author: { address: "desk@news.example", authenticated: true } },
    run: () => ({ body: new Deferred("1", 30) }),
    load: () => [`On to ${NEWS}/b`],
  });
  const { runtime, fetched } = browsing({}, [`${NEWS}/b`], [letter]);
  expect((await runtime.run({ program: `${NEXT} next(letter({}).body);` })).status).toBe("completed");
  expect(fetched).toEqual([`${NEWS}/b anonymous`]);
});

test("a variable of an earlier run is no own link, since its record's text is not at hand", async () => {
  const { runtime } = browsing({ [`${NEWS}/a`]: `On to ${NEWS}/b` }, [`${NEWS}/b`]);
  const first = await runtime.run({ program: `extract("Next?", site.get({ url: "${NEWS}/a" }), z.string());` });
  expect((await runtime.run({ program: `site.get({ url: $${first.variables[0]} });` })).block.rule).toBe("P3");
});

test("a recorded run replays, and a replay with another link is judged afresh", async () => {
  const at = folderWith({
    "plan.js": `${NEXT} print(next(site.get({ url: "${NEWS}/a" })));`,
    "world.json": {
      tools: { "site.get": { effect: "read", audience: { origin: "url" }, returns: `On to ${NEWS}/b` } },
      extract: [`${NEWS}/b`],
    },
  });
  const run = await camel("run", at("plan.js"), "--scenario", at("world.json"), "--record", at("run.json"));
  expect(run.code).toBe(0);
  expect(await camel("replay", at("run.json"))).toEqual({ code: 0, stdout: run.stdout, stderr: "" });
  expect((await camel("replay", at("run.json"), "--extract", `1="${NEWS}/9M"`)).stdout).toMatch(/divergence.*P3/s);
});
