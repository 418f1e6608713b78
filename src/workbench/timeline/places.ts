import type { Place } from "../../../interpreter/index.ts";

const DEPTHS = 1024;

function withRoom<List extends Uint8Array | Uint32Array>(list: List, larger: List): List {
  larger.set(list);
  return larger;
}

/** Where each step of a run is, in five bytes: a run can have millions. */
export class Places {
  length = 0;
  private linesAndDepths = new Uint32Array(1024);
  private rounds = new Uint8Array(1024);

  push({ round, line, depth }: Place & { readonly depth: number }): void {
    if (this.length === this.rounds.length) {
      this.linesAndDepths = withRoom(this.linesAndDepths, new Uint32Array(this.length * 2));
      this.rounds = withRoom(this.rounds, new Uint8Array(this.length * 2));
    }
    this.linesAndDepths[this.length] = line * DEPTHS + Math.min(depth, DEPTHS - 1);
    this.rounds[this.length++] = round;
  }

  lineAt(index: number): number {
    return Math.floor((this.linesAndDepths[index] ?? 0) / DEPTHS);
  }

  /** The plan that the line is in. A later one may have called it. */
  roundAt(index: number): number {
    return this.rounds[index] ?? 0;
  }

  depthAt(index: number): number {
    return (this.linesAndDepths[index] ?? 0) % DEPTHS;
  }

  /** Without a round, in any plan. */
  includes(line: number, round?: number): boolean {
    const steps = this.rounds.subarray(0, this.length);
    return steps.some((each, index) => this.lineAt(index) === line && each === (round ?? each));
  }
}
