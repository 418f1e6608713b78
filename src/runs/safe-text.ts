/** Makes the links in a run's texts inert. A text can be as long as a mailbox, so other runs get their turn meanwhile. */
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Label, Sources } from "../../interpreter/index.ts";
import { inertPieces, makeLinksInert, mayCarrySecret, wordsIn } from "../../policies/links.ts";
import type { RunState } from "./state.ts";

const SLICE_MILLISECONDS = 5;
const PIECES_PER_CHECK = 64;

/** For the texts of one plan, whose own links are left alone. */
export class SafeText {
  private readonly run: RunState;
  private words: ReadonlySet<string> | undefined = undefined;
  private pieces = 0;
  private sliceStart = 0;

  constructor(run: RunState) {
    this.run = run;
  }

  private get planWords(): ReadonlySet<string> {
    this.words ??= wordsIn(this.run.plan?.texts ?? []);
    return this.words;
  }

  isNeeded(label: Label, context: Sources): boolean {
    return mayCarrySecret(label, context) && !this.run.ports.unprotected;
  }

  atOnce(text: string): string {
    return makeLinksInert(text, this.planWords);
  }

  /** Adds each text to `done` as it is finished. It rejects if the run is cancelled or out of time at a pause. */
  async inTurns(texts: readonly string[], done: string[] = []): Promise<string[]> {
    this.sliceStart = performance.now();
    for (const text of texts) {
      let safe = "";
      for (const piece of inertPieces(text, this.planWords)) {
        safe += piece;
        if (this.isSliceOver(piece)) await this.pause();
      }
      done.push(safe);
    }
    return done;
  }

  private isSliceOver(piece: string): boolean {
    const looks = ++this.pieces % PIECES_PER_CHECK === 0 || piece.length > 1000;
    return looks && performance.now() - this.sliceStart > SLICE_MILLISECONDS;
  }

  private async pause(): Promise<void> {
    const { interruption, budget } = this.run;
    await nextTurn();
    interruption.check();
    if (budget.millisecondsLeft < 0) throw budget.outOfTime();
    this.sliceStart = performance.now();
  }
}
