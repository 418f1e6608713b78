/**
 * A read that `waits` is judged once, and then asked until it finds something or its time is up. It looks from the start
 * of the run's latest write, since that is what an awaited answer answers. A write's verdict holds that time, and a `wait`
 * entry the deadline, so whoever resumes the run asks the same question.
 */
import type { Place } from "../../../interpreter/index.ts";
import type { AskAgain, WaitWindow } from "../../tools/waiting.ts";
import type { WaitEntry } from "../journal/entries.ts";
import type { RunState } from "../state.ts";
import { failure } from "../stop.ts";
import { type Clock, SimulatedClock } from "./clock.ts";

const DEFAULT_EVERY_SECONDS = 10;
/** A loop of waits could otherwise keep a run, and so its values, for ever. */
const MOST_HOURS_IN_ALL = 24;

const iso = (time: number): string => new Date(time).toISOString();

export interface WaitingCall {
  readonly step: number;
  readonly tool: string;
  readonly place: Partial<Place>;
  readonly seconds: number;
}

export class Waits {
  readonly clock: Clock;
  /** The waits that have ended. Like a write, each makes what was read before it out of date. */
  ended = 0;
  private readonly run: RunState;
  private since: number;
  private secondsInAll = 0;

  constructor(run: RunState) {
    this.run = run;
    this.clock = run.ports.clock ?? new SimulatedClock(run.request.now);
    this.since = Date.parse(run.request.now);
  }

  /** A write begins, or began at the time that the journal has. Gives that time. */
  writeBegins(recorded: string | undefined): string {
    const at = recorded ?? iso(Math.max(this.clock.now(), this.since));
    this.since = Date.parse(at);
    return at;
  }

  /** The run has come to a wait that the journal holds. */
  passOver(wait: WaitEntry): void {
    this.secondsInAll += wait.seconds;
    if (this.run.ports.replay) this.run.journal.record(() => wait);
  }

  /** `recorded` is this call's entry, if it was waiting when the run last stopped. */
  async untilAnswered<Answer extends { readonly askAgain?: AskAgain | undefined }>(
    call: WaitingCall,
    recorded: WaitEntry | undefined,
    ask: (window: WaitWindow) => Promise<Answer>,
  ): Promise<Answer> {
    const { clock } = this;
    const simulated = clock instanceof SimulatedClock ? clock : undefined;
    const until = recorded ? Date.parse(recorded.until) : Math.max(clock.now(), this.since) + call.seconds * 1000;
    for (let isFirst = !recorded; ; isFirst = false) {
      // Read before asking, so that the last look comes after the deadline.
      const now = clock.now();
      // A simulated world holds its future already. In the real one, another machine's clock may be ahead of ours.
      const answer = await ask({ since: iso(this.since), until: iso(simulated ? Math.min(now, until) : until) });
      if (!answer.askAgain || now >= until) {
        if (!isFirst) this.ended++;
        if (!isFirst && !answer.askAgain) simulated?.tick();
        return answer;
      }
      if (isFirst) await this.begin(call, until);
      await this.pause(answer.askAgain, until, isFirst);
    }
  }

  private async begin({ step, tool, place, seconds }: WaitingCall, until: number): Promise<void> {
    const entry: WaitEntry = { type: "wait", step, tool, seconds, since: iso(this.since), until: iso(until) };
    this.passOver(entry);
    if (this.secondsInAll > MOST_HOURS_IN_ALL * 3600)
      throw failure("limit-waiting", `The run's waits would add up to more than ${MOST_HOURS_IN_ALL} hours.`, place);
    this.run.journal.record(() => entry);
    await this.run.journal.commit();
  }

  private async pause({ everySeconds, event }: AskAgain, until: number, isFirst: boolean): Promise<void> {
    const { interruption, budget, request } = this.run;
    const again = Math.min(until, this.clock.now() + 1000 * Math.max(1, everySeconds || DEFAULT_EVERY_SECONDS));
    await interruption.waitOffTheClock(this.clock.pause({ again, until, event, isFirst }, interruption.signal));
    // The default limit is on each call, and here on each look.
    if (request.limits?.milliseconds === undefined) budget.restartClock();
  }
}
