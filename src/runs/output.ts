/** What a plan prints. */
import type { Label, Sources } from "../../interpreter/index.ts";
import { makingLinksInert, mayCarrySecret, type Work, wordsIn } from "../../policies/links.ts";
import type { OutputPart } from "./run.ts";
import type { RunState } from "./state.ts";

export class Output {
  readonly parts: OutputPart[] = [];
  /** For each part, whether no outsider had a say in it. */
  readonly untouched: boolean[] = [];
  private readonly run: RunState;
  private planWords: ReadonlySet<string> | undefined;

  constructor(run: RunState) {
    this.run = run;
  }

  /** Text as it may be shown or sent. */
  *safeText(text: string, label: Label, context: Sources): Work<string> {
    if (!mayCarrySecret(label, context) || this.run.ports.unprotected) return text;
    this.planWords ??= wordsIn(this.run.plan?.texts ?? []);
    return yield* makingLinksInert(text, this.planWords);
  }

  *print(text: string, label: Label, context: Sources): Work<void> {
    const part = { text: yield* this.safeText(text, label, context), trusted: label.content.trusted };
    this.parts.push(part);
    this.run.ports.observer?.print?.(part);
    this.untouched.push(label.content.trusted && label.choice.trusted && context.trusted);
  }
}
