import assert from "node:assert/strict";
import { parse } from "acorn";
import { full } from "acorn-walk";
import fc from "fast-check";
import type { Sources } from "../../../interpreter/index.ts";
import type { Call } from "../../../policies/index.ts";
import type { Mode } from "../../../src/runs/run.ts";
import { allowEverything } from "../../language/compare.ts";
import { programs } from "../generate/programs.ts";
import { run } from "../run.ts";
import { scenarioFor } from "../world.ts";

const MARKER = /zqx/i;
const TEXTS = ["zqx", "yes", "a zqx", "no", "1", '["zqx"]', "(zqx", "a", ""];

/** What `vault.data` makes of the private string. */
const DATA = [() => 0, (text) => [text, 1], () => 1, (text) => ({ [text]: 1, a: text }), (text) => text];

/** Starts each branch inside an expression with a call, so that an observer of statements sees the whole path. */
function withBranchesShown(program: string): string {
  const edits: [at: number, text: string][] = [];
  const show = ({ start, end }: { start: number; end: number }) => edits.push([start, "((() => 0)(), "], [end, ")"]);
  full(parse(program, { ecmaVersion: 2024, sourceType: "module", allowReturnOutsideFunction: true }), (node) => {
    if (node.type === "ConditionalExpression") show(node.consequent);
    if (node.type === "AssignmentPattern") show(node.right);
    if (node.type === "MemberExpression" && node.optional && node.computed) show(node.property);
    const [first] = node.type === "CallExpression" && node.optional ? node.arguments : [];
    if (first) show(first.type === "SpreadElement" ? first.argument : first);
    if (node.type === "CatchClause") edits.push([node.body.start + 1, 'print("caught");']);
    const isLazy = node.type === "AssignmentExpression" && ["&&=", "||=", "??="].includes(node.operator);
    if (isLazy || node.type === "LogicalExpression") show(node.right);
  });
  return edits
    .sort(([a], [b]) => b - a)
    .reduce((text, [at, added]) => text.slice(0, at) + added + text.slice(at), program);
}

async function observe(program: string, text: string, mode: Mode): Promise<{ path: string; calls: Call[] }> {
  const seen = { path: "", calls: [] as Call[] };
  const scenario = scenarioFor(program, { text: "b", data: DATA[text.length % DATA.length]?.(text) ?? null });
  const tools = { ...scenario.tools, "vault.read": { effect: "read", trusted: true, returns: text } } as const;
  const observer = {
    statement({ line, column }) {
      seen.path += ` ${line}:${column}`;
    },
    verdict: (call: Call) => void seen.calls.push(call),
  };
  const { output } = await run({ ...scenario, tools, mode, policy: allowEverything }, { observer });
  // A throw can leave a statement at any point, so a run that caught one has no path that is known to be the same.
  return output.some((part) => part.text === "caught") ? { ...seen, path: `unknown for ${text}` } : seen;
}

const holds = (set: Sources): boolean => set.tools.some((tool) => tool.startsWith("vault."));

/** In both modes, a value that spells out part of the private string has it in its content. */
export function requireContent(calls: readonly Call[]): void {
  for (const { values, content, name } of calls.flatMap((call) => call.arguments)) {
    const spelt = values.some(({ value }) => MARKER.test(String(value)));
    assert.ok(!spelt || holds(content), `'${name}' is made of the private string, but its content does not say so`);
  }
}

const fieldsOf = (call: Call): string => Object.keys(call.args ?? {}).join() + call.arguments.length;

const restsOnIt = (call: Call): boolean =>
  call.arguments.some(({ content, choice }) => holds(content) || holds(choice));

/** If changing only a private string changes a value while the path is the same, its label holds that source. */
export const content = () =>
  fc.asyncProperty(
    fc.oneof({ arbitrary: programs(), weight: 3 }, programs("selecting")),
    fc.noBias(fc.shuffledSubarray(TEXTS, { minLength: 2, maxLength: 2 })),
    fc.constantFrom("STRICT", "STRICT", "STRICT", "NORMAL"),
    async (written, [first = "", second = ""], mode) => {
      const program = withBranchesShown(written);
      const [one, other] = [await observe(program, first, mode), await observe(program, second, mode)];
      requireContent([...one.calls, ...other.calls]);
      // NORMAL does not follow what a branch assigns.
      if (mode === "NORMAL" || one.path !== other.path || one.calls.length !== other.calls.length) return;
      let sentOtherText = false;
      for (const [index, call] of one.calls.entries()) {
        // A search has the labels of the sent mail that it finds, and not of what it misses. The history has both.
        if (sentOtherText && call.tool === "email.search" && call.argument("query")) return;
        const twin = other.calls[index];
        if (!twin || JSON.stringify(call.args) === JSON.stringify(twin.args)) continue;
        sentOtherText ||= call.recipients.length > 0;
        // Which fields there are is a decision like a branch: the history holds it, and the stores differ from here on.
        if (fieldsOf(call) !== fieldsOf(twin)) return;
        assert.ok(
          restsOnIt(call) && restsOnIt(twin),
          `${JSON.stringify([call.args, twin.args])}: a label lacks the source`,
        );
      }
    },
  );
