/**
 * The label rules, each with a way to break it, to show that the fuzzer would notice. A breakage replaces one expression
 * in the source as the bundle is made, and takes effect while `broken.rule` names it.
 */
import { posix } from "node:path";
import type { PropertyName } from "./properties/index.ts";

export interface Breakage {
  readonly rule: string;
  readonly foundBy: PropertyName;
  readonly file: string;
  /** Source text in which the expression to replace stands between « and ». */
  readonly at: string;
  readonly instead: string;
}

// biome-ignore format: a table
const TABLE: [rule: string, foundBy: PropertyName, file: string, at: string, instead: string][] = [
  ["an operator joins its operands", "secrecy", "values/operators.ts", "content = «read(joinContent(comparedContent(a, b), comparedContent(b, a)))»;", "a.content"],
  ["joining text joins content", "content", "values/convert.ts", ".addWritten(«b»)", "new Value(b.raw, a.content, b.choice)"],
  ["a template joins its parts", "secrecy", "compile/literals.ts", "soFar.text, «primitive»)", "soFar.text"],
  ["a builtin joins its operands", "content", "builtins/derived.ts", "«label.add(asOperand(value))»;", "label.chosenBy(value.content).chosenBy(value.choice)"],
  ["a list's text holds its elements", "secrecy", "values/convert.ts", "«label.addWritten(part)»;\n    parts", "0"],
  ["a selector joins the choice", "content", "values/value.ts", "«join(this.choice, selector)»", "this.choice"],
  ["a selector stays out of the content", "vouching", "values/value.ts", "? this : «this.withChoice(choice)»", "new Value(this.raw, join(this.content, selector), choice, this.isSpelledOut)"],
  ["an index joins the choice", "content", "builtins/members.ts", "«join(via, lookUp(key, raw))»", "via"],
  ["a change joins the shape", "content", "values/properties.ts", "«container.shape = labelOf(content, choice)»;", "0"],
  ["a key keeps its label", "content", "values/property-table.ts", "if (!«isFromPlan(keyLabel)»)", "true"],
  ["a tool sees all of an argument", "secrecy", "values/to-json.ts", "«this.label.addWritten(value)».chosenBy(via);", "(depth > 1 ? this.label : this.label.add(value))"],
  ["a tool's declaration gives the readers", "secrecy", "labels/new-sources.ts", "this.labelling = «labelling»;", '{ ...labelling, readers: "public" }'],
  ["a tool's declaration gives the trust", "steering", "labels/new-sources.ts", "if («trusted») return flags;", "true"],
  ["an outsider's address is not named", "integrity", "../policies/naming.ts", "=> «set.trusted && !set.extracted»;", "true"],
  ["arguments join a result", "content", "builtins/host-calls.ts", "outcome.labeller).chosenBy(«decidedBy»)", "PLAN"],
  ["a variable is made of its inputs", "content", "labels/new-sources.ts", "steer(inputs) : «read(inputs)»;", "secretSource(0)"],
  ["an outsider's text mixes with private data", "steering", "labels/mixing.ts", "if («asksAbout(a, b) || asksAbout(b, a)») return MIXED;", "false"],
  ["reading mixed content steers it", "steering", "labels/mixing.ts", "return «content.flags & MIXED» ? steer", "false"],
  ["an error's message has its operands' content", "isolation", "values/errors.ts", "«labelled(message, operands)»", "literal(message)"],
  ["a stored value keeps its label", "content", "labels/new-sources.ts", "const { stored } = «facts»;", "({})"],
  ["a test joins the history", "secrecy", "labels/control-flow.ts", "«this.history.add(selector)»;", "0"],
  ["an untaken branch joins the history", "secrecy", "compile/statements.ts", "const selector = «machine.control.condition(value)»;", "value.raw || alternate ? machine.control.condition(value) : value.choice"],
  ["a builtin that could throw joins the history", "secrecy", "builtins/derived.ts", "«machine.control.history.add(label.read().content)»;", "label.read()"],
  ["arithmetic joins the history", "secrecy", "values/operators.ts", "«machine.control.history.add(content)»;\n  machine.control.history.add(choice);\n  const result", "0"],
  ["a callback's answer joins the history", "secrecy", "builtins/flow.ts", "machine.control;\n    «history.add(selector)»;", "0"],
  ["a variable joins the history", "steering", "builtins/host-calls.ts", "«machine.control.history.add(variable)»;", "0"],
  ["the history is the context", "secrecy", "labels/control-flow.ts", "return «this.strict» ? this.history.sources", "false"],
  ["a link with no scheme is defused", "declassification", "../policies/links.ts", "let inert = «yield* withInertHosts(word)»;", "word"],
  ["two strangers behind one sender mix", "declassification", "labels/mixing.ts", "if («other.privateRecord === undefined») return false;", "true"],
  ["a number that an outsider built asks", "declassification", "labels/questions.ts", "return «!isFieldOfPrivateRecord(operand)»;", "false"],
  ["a forged address asks", "declassification", "labels/mixing.ts", "«address.unverified» && meetsOtherRecord", "false"],
  ["an update under an outsider's conditions asks", "declassification", "values/updates.ts", "«asksAtAll» ? joinContent", "false"],
  ["a test of state asks", "declassification", "labels/state.ts", "if («!this.isFollowed») return PLAN;\n    const { site }", "true"],
  ["a scout changes nothing", "concurrency", "runtime/machine.ts", "«this.scouting && target.owner !== this»", "false"],
  ["a field of data is hidden from the planner", "planner", "compile/special-forms.ts", "if («value.content !== PLAN») return { name };", "false"],
  ["a computed field is hidden from the planner", "planner", "../src/runs/plans/stages.ts", "«this.spellsOut(written)» ?", "true"],
  ["the planner hears only a declared message", "planner", "../src/runs/plans/stages.ts", "...(«declared && { message: declared.message }»)", "{ message: ending.message }"],
  ["the planner is not told how often a line wrote", "planner", "../src/runs/plans/stages.ts", "done: «distinctPlaces(done)»", "done.map(({ round, line }) => ({ round, line }))"],
  ["a plan under P10 is not shown", "planner", "../src/runs/conversation/end-turn.ts", "silent ? 1 : «stages.plansBeforeP10»", "Infinity"],
  ["a sealed turn's ending is not shown", "staged-secrecy", "../src/runs/conversation/end-turn.ts", '«rules.includes("sealed")»', "false"],
  ["a steered turn's ending is not shown", "staged-steering", "../src/runs/conversation/end-turn.ts", 'return «answersOutsider» ||', "false"],
  ["a turn's ending answers no outsider", "staged-declassification", "../src/runs/conversation/end-turn.ts", "...(«!silent» && { ending })", "true"],
  ["a list brings in its turn's history", "staged-declassification", "../src/runs/conversation/earlier-turns.ts", "this.listHistory = «history»;", "PLAN"],
  ["an earlier plan's secret stays secret", "staged-secrecy", "../src/runs/plans/stages.ts", "...plans.flatMap((plan) => «plan.secrets»)", "[]"],
  ["an earlier turn's secret stays secret", "staged-secrecy", "../src/runs/plans/stages.ts", "secrets: [...«secrets».map(", "[]"],
  ["a sealed turn's later plans hide no older name", "leftovers", "../src/runs/conversation/end-turn.ts", "[...ofLaterPlans].filter((name) => «own.has(name)»)", "true"],
  ["a sealed turn may have listed", "leftovers", "../src/runs/conversation/end-turn.ts", "«silent» || mayPrintList", "false"],
  ["a name brings in its turn's history", "staged-secrecy", "carry/reading.ts", "«machine.control.history.inherit(carried.history)»;", "0"],
  ["a name's history counts in NORMAL", "carrying", "labels/control-flow.ts", "«join(this.history.inherited, this.pc)»", "this.pc"],
  ["a carried value keeps its choice", "carrying", "carry/writing.ts", "this.sets.write(content), «this.sets.write(this.state.settled(choice))»]", "-1"],
  ["a carried value keeps its shape's label", "carrying", "carry/reading.ts", "const shape = «this.label(data.shape)»;", "FROM_PLAN"],
  ["a carried record keeps what its fields rest on", "carrying", "carry/reading.ts", "[key, «this.setAt(set)»]", "this.setAt(-1)"],
  ["a carried number keeps its sign", "carrying", "carry/writing.ts", "«Object.is(raw, -0)» ?", "false"],
  ["a large label keeps its facts", "carrying", "carry/sets.ts", "return { ...«node», provenance: this.provenance({ origin", "({ ...node, flags: 0 })"],
  ["a carried value keeps its content", "staged-content", "carry/writing.ts", "return [«this.sets.write(content)», ", "-1"],
  ["a carried address is not named", "staged-integrity", "carry/reading.ts", "data === null) return «new Value(data, label.content, label.choice, isSpelledOut)»;", "labelled(data, FROM_PLAN)"],
  ["a carried source keeps its record", "staged-vouching", "carry/sets.ts", "record: «provenance.record» }", "undefined"],
  ["a later plan sees the earlier names", "staged-meaning", "run.ts", "code(«session.topLevel?.env» ??", "session.topLevel?.env && new Env(session.topLevel.env.parent, [...session.topLevel.env.slots])"],
  ["a journal holds the values that it was given", "replay", "../src/runs/conversation/earlier-turns.ts", "if («kept && (!recorded || ports.replay)»)", "false"],
];

export const BREAKAGES: readonly Breakage[] = TABLE.map(([rule, foundBy, file, at, instead]) => ({
  rule,
  foundBy,
  file: posix.join("/interpreter", file),
  at,
  instead,
}));

export const broken: { rule?: string } = {};
Object.assign(globalThis, { brokenLabelRule: broken });

export function withBreakages(original: string, path: string): string {
  const edits = BREAKAGES.filter(({ file }) => path.endsWith(file)).map(({ rule, at, instead }) => {
    const [before = "", expression = "", after = ""] = at.split(/[«»]/);
    const index = original.indexOf(before + expression + after);
    if (index < 0) throw new Error(`The code that keeps the rule "${rule}" has changed: update its breakage.`);
    const text = `(brokenLabelRule.rule === ${JSON.stringify(rule)} ? ${instead} : (${expression}))`;
    return { start: index + before.length, length: expression.length, text };
  });
  return edits
    .sort((a, b) => b.start - a.start)
    .reduce(
      (source, { start, length, text }) => source.slice(0, start) + text + source.slice(start + length),
      original,
    );
}
