/**
 * L25. One run of a loop, a recursion, or a builtin that calls the plan back.
 *
 *     for (const mail of mails) if (isUrgent(mail)) n++;
 *
 * Until `n++` first runs, the loop has moved no state, and its tests wait in `decided`. That write hands them to the run's
 * state (state.ts), and each later test goes straight there. The tests of a loop that never writes count for nothing.
 */
import { Grounds } from "./grounds.ts";
import { PLAN, type Sources } from "./sources.ts";

export class Loop {
  readonly outer: Loop | undefined;
  /** The function, if this is a recursion. */
  readonly callee: object | undefined;
  /** All that has joined the history since it began, until it moves state. */
  readonly decided = new Grounds();
  /** What decides how many turns it has. */
  over: Sources = PLAN;
  /** Whether it has tested a measure. What it makes is then a table of the answers, though some may have no label. */
  tabulates = false;
  /** Whether it, or a loop around it, has written to a place that outlives its turns. */
  movesState: boolean;
  /** The lists and sets that it has added to. */
  grown: Set<unknown> | undefined = undefined;
  /** If it, or a loop around it, goes over a tool's table: all that its rows have been compared with. */
  rowsMet: Grounds | undefined;
  /** The shape of that table, if an outsider may read it. */
  ruler: Sources | undefined;
  /** The last set that it took note of. The next is often the same. */
  latest: Sources = PLAN;
  isOver = false;

  constructor(outer: Loop | undefined, callee?: object) {
    this.outer = outer;
    this.callee = callee;
    this.rowsMet = outer?.rowsMet;
    this.ruler = outer?.ruler;
    this.movesState = outer?.movesState ?? false;
  }
}

/** Stands for the making of many containers at once, as by `JSON.parse`. */
export const AMONG_MANY: Loop = Object.assign(new Loop(undefined), { isOver: true });
