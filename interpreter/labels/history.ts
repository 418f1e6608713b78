import { answersIn, isAnswer } from "./mixing.ts";
import { absorbs, isSource, type Source } from "./set.ts";
import { join, PLAN, type Sources, saysAllOf, withNew } from "./sources.ts";
import { State } from "./state.ts";

let lastId = 0;

/** Each comparison of two mails can be an answer of its own. Past this many, one source stands for those that add nothing. */
const ANSWERS_KEPT_APART = 256;

/** L18. Everything that any decision of a run has rested on. It only grows. */
export class History {
  sources: Sources = PLAN;
  /** The part of it that came from earlier turns, which counts in NORMAL too. */
  inherited: Sources = PLAN;
  /** Marks the nodes that are in already, so that adding one again costs a comparison. */
  private id = ++lastId;
  private marks = true;
  private answers = 0;
  /** What `take` has yet to look at. */
  private readonly waiting: Sources[] = [];
  /** The latest source that stands for many answers. */
  private folded: Sources = PLAN;
  /** The tools that returned an outsider's text that a decision has rested on. */
  readonly toolsWithText = new Set<string>();
  /** L25. The part of it that can have moved the plan's state. */
  state = new State();

  add(set: Sources): void {
    if (set === PLAN) return;
    const { state } = this;
    if (state.loop !== undefined && state.isFollowed) state.note(state.loop, set);
    if (set.inHistory === this.id) return;
    this.take(set);
    // No further answer could change a verdict.
    if (state.isFollowed && set.steered && set.steeredReaders.length === 0) state.isFollowed = false;
  }

  /** The records that a call pointed at. They move no state unless the call fails. */
  addReferred(set: Sources): void {
    if (set.inHistory !== this.id && set !== PLAN) this.take(set);
  }

  /** L23. Takes in an earlier turn's history. */
  inherit(set: Sources): void {
    this.add(set);
    this.inherited = join(this.inherited, set);
  }

  /** A copy for work that may be thrown away. It leaves no marks, since they would speak for the original too. */
  fork(): History {
    const { sources, inherited, id } = this;
    return Object.assign(new History(), { sources, inherited, id, state: this.state.fork(), marks: false });
  }

  /** A stored source does not say which of its tools the text came from. */
  private noteText({ origin, tools }: Source): void {
    if (origin.tool !== undefined) this.toolsWithText.add(origin.tool);
    else if (origin.kind === "stored") for (const tool of tools) this.toolsWithText.add(tool);
  }

  /** Keeps only the sources, so the history grows with the data that the run has seen and not with its steps. */
  private take(set: Sources): void {
    if (!this.marks) {
      this.sources = join(this.sources, set);
      return;
    }
    let hasFolded = false;
    for (let node: Sources | undefined = set; node !== undefined; node ??= this.waiting.pop()) {
      const current: Sources = node;
      node = undefined;
      if (current.inHistory === this.id) continue;
      current.inHistory = this.id;
      if (isSource(current) && current.outsiderText) this.noteText(current);
      if (isAnswer(current) && ++this.answers > ANSWERS_KEPT_APART && saysAllOf(this.sources, current))
        hasFolded = true;
      // Joined content that is steered has fewer steered readers than its parts, so it is kept whole if that can matter.
      else if (isSource(current) || (current.steered && !absorbs(this.sources, current))) {
        this.sources = withNew(this.sources, current);
        continue;
      }
      const { left, right } = current;
      node = left;
      if (right === undefined || right.inHistory === this.id) continue;
      if (left?.inHistory === this.id) node = right;
      else this.waiting.push(right);
    }
    if (hasFolded && this.sources !== this.folded) this.sources = this.folded = answersIn(this.sources);
  }
}
