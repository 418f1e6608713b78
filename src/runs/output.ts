/**
 * What a plan prints. A caller renders the parts together, so a later part can change how an earlier one must be shown,
 * and their texts are final only when the run has ended.
 */
import type { Label, Labelling, Sources, ToolCall } from "../../interpreter/index.ts";
import { KnownAddresses } from "../../policies/known-addresses.ts";
import { wordsIn } from "../../policies/links.ts";
import type { LinkSources, ShownText, ShownTogether } from "../../policies/shown-together.ts";
import { atOnce, type Work } from "../../policies/work.ts";
import type { OutputPart } from "./run.ts";
import type { RunState } from "./state.ts";

const partOf = ({ text, label }: ShownText): OutputPart => ({ text, trusted: label.content.trusted });

const isUntouched = ({ label, context }: ShownText): boolean =>
  label.content.trusted && label.choice.trusted && context.trusted;

export class Output implements LinkSources {
  private readonly run: RunState;
  private readonly together: ShownTogether;
  private readonly printed: ShownText[] = [];
  private known: KnownAddresses | undefined;
  private words: ReadonlySet<string> | undefined;

  constructor(run: RunState) {
    this.run = run;
    this.together = run.ports.judge.defuser(this);
  }

  get planWords(): ReadonlySet<string> {
    this.words ??= wordsIn(this.run.plan?.texts ?? []);
    return this.words;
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
  *print(text: string, label: Label, context: Sources): Work<void> {
    const { ports } = this.run;
    const shown = this.together.add(text, label, context);
    yield* this.together.treating();
    this.printed.push(shown);
    ports.observer?.print?.(partOf(shown));
  }

  get untouched(): boolean[] {
    return this.printed.map(isUntouched);
  }

  /** To be read when the run has ended. */
  get parts(): OutputPart[] {
    const { run, together, printed } = this;
    // A steered test may have kept a part from being printed. Whether the others' links are live must not tell of that.
    together.decidedBy(run.history.sources);
    together.keepFirst(printed.length);
    atOnce(together.finishing());
    return printed.map(partOf);
  }
}
