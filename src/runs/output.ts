/**
 * What a plan prints. A caller renders the parts together, so a later part can change how an earlier one must be shown,
 * and their texts are final only when the run has ended.
 */
import type { Label, Labelling, ListItem, Sources, ToolCall } from "../../interpreter/index.ts";
import { KnownAddresses } from "../../policies/known-addresses.ts";
import { wordsIn } from "../../policies/links.ts";
import type { LinkSources, ShownText, ShownTogether } from "../../policies/shown-together.ts";
import type { Work } from "../../policies/work.ts";
import type { KeptRow } from "./conversation/kept.ts";
import { type Row, rowOf, textOfRow } from "./conversation/rows.ts";
import { inSlices } from "./in-slices.ts";
import type { ListRow, OutputPart } from "./run.ts";
import type { RunState } from "./state.ts";

const STEPS_PER_ROW = 200;
const STEPS_PER_PART = 4;

interface Printed {
  readonly shown: ShownText;
  readonly list?: readonly ListRow[];
  readonly provisional: boolean;
}

const partOf = ({ shown: { text, label }, list, provisional }: Printed): OutputPart => ({
  text,
  trusted: label.content.trusted,
  ...(list && { list }),
  ...(provisional && { provisional }),
});

const isUntouched = ({ label, context }: Pick<ShownText, "label" | "context">): boolean =>
  label.content.trusted && label.choice.trusted && context.trusted;

export class Output implements LinkSources {
  /** Those of all its lists that reach the user, in the order of their numbers. */
  readonly rows: KeptRow[] = [];
  private readonly run: RunState;
  private readonly printed: Printed[] = [];
  private together: ShownTogether;
  private known: KnownAddresses | undefined;
  private planTexts: readonly string[] = [];
  private words: ReadonlySet<string> | undefined;

  constructor(run: RunState) {
    this.run = run;
    this.together = run.ports.judge.defuser(this);
  }

  get planWords(): ReadonlySet<string> {
    this.words ??= wordsIn(this.planTexts);
    return this.words;
  }

  addPlanTexts(texts: readonly string[]): void {
    this.planTexts = this.planTexts.concat(texts);
    this.words = undefined;
  }

  discard(): void {
    this.printed.length = 0;
    this.together = this.run.ports.judge.defuser(this);
  }

  get addresses(): KnownAddresses {
    this.known ??= new KnownAddresses(this.run.user);
    return this.known;
  }

  /** Takes note of a result's addresses, unless the tool may have made its labels from an outsider's words. */
  noteAddresses(call: ToolCall, labels: Labelling): void {
    const mayEcho = call.arguments.some(({ content }) => content.extracted || content.outsiderText);
    if (!mayEcho || this.run.tools.named(call.tool).signature.lookup) this.addresses.add(labels);
  }

  /** The plan pays for the work, and a part that it cannot pay for is not printed. */
  *print(text: string, label: Label, context: Sources, list?: readonly ListRow[]): Work<void> {
    const { held, hasSkipped } = this.run.log;
    // The plan takes a denied call for made, and would say so.
    if (hasSkipped) return;
    const printed = { shown: this.together.add(text, label, context), list, provisional: held.length > 0 };
    yield* this.together.treating();
    this.printed.push(printed);
    this.run.ports.observer?.print?.(partOf(printed));
  }

  *printList(items: readonly ListItem[], label: Label, context: Sources): Work<boolean> {
    const { tools, request, log } = this.run;
    const rows: Row[] = [];
    for (const item of items) {
      const row = yield* rowOf(item, this.rows.length + rows.length + 1, tools.all);
      if (!row) return false;
      rows.push(row);
      yield STEPS_PER_ROW;
    }
    const list = rows.map(({ shown }) => shown);
    yield* this.print(list.map(textOfRow).join("\n"), label, context, list);
    if (log.hasSkipped || (request.untouchedOutputOnly && !isUntouched({ label, context }))) return true;
    for (const { kept } of rows) this.rows.push(kept);
    return true;
  }

  get untouched(): boolean[] {
    return this.printed.map(({ shown }) => isUntouched(shown));
  }

  /** Call when the run has ended. That can treat every part again, so other runs get their turns meanwhile. */
  async finish(): Promise<OutputPart[]> {
    const { run, together, printed } = this;
    // A steered test may have kept a part from being printed. Whether the others' links are live must not tell of that.
    together.decidedBy(run.history.sources);
    together.keepFirst(printed.length);
    await inSlices(together.finishing());
    return inSlices(this.listing());
  }

  private *listing(): Work<OutputPart[]> {
    const parts: OutputPart[] = [];
    for (const each of this.printed) {
      parts.push(partOf(each));
      yield STEPS_PER_PART;
    }
    return parts;
  }
}
