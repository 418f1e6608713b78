/** What one plan prints. `print` cannot wait, so a text whose links must be made inert is held back until the run ends. */
import type { Label, Sources } from "../../interpreter/index.ts";
import type { OutputPart, RunPorts } from "./run.ts";
import type { SafeText } from "./safe-text.ts";

interface Printed extends OutputPart {
  readonly untouched: boolean;
  readonly isSafe: boolean;
}

export class Output {
  /** Both are empty until `finish`. */
  readonly parts: OutputPart[] = [];
  readonly untouched: boolean[] = [];
  private readonly printed: Printed[] = [];
  private readonly safeText: SafeText;
  private readonly observer: RunPorts["observer"];

  constructor(safeText: SafeText, observer: RunPorts["observer"]) {
    this.safeText = safeText;
    this.observer = observer;
  }

  print(text: string, label: Label, context: Sources): void {
    const { trusted } = label.content;
    const isSafe = !this.safeText.isNeeded(label, context);
    this.printed.push({ text, trusted, untouched: trusted && label.choice.trusted && context.trusted, isSafe });
    this.observer?.print?.({ text: isSafe ? text : this.safeText.atOnce(text), trusted });
  }

  /** If it is interrupted, the output ends before the first part that is not yet safe. */
  async finish(): Promise<void> {
    const unsafe = this.printed.filter(({ isSafe }) => !isSafe).map(({ text }) => text);
    const done: string[] = [];
    try {
      if (unsafe.length > 0) await this.safeText.inTurns(unsafe, done);
    } finally {
      this.release(done.values());
    }
  }

  private release(madeSafe: Iterator<string, undefined>): void {
    for (const { text: given, trusted, untouched, isSafe } of this.printed) {
      const text = isSafe ? given : madeSafe.next().value;
      if (text === undefined) return;
      this.parts.push({ text, trusted });
      this.untouched.push(untouched);
    }
  }
}
