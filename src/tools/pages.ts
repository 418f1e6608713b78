/** What comes back from a tool whose audience is a web origin. */
import { randomUUID } from "node:crypto";
import type { Labelling } from "../../interpreter/labels/facts.ts";
import { NO_ORIGIN, originOf } from "../../policies/origins.ts";

/**
 * A read returns this in place of following a redirect. The run then makes a new call, which the policy judges.
 *
 * @example
 * if (response.status === 302) return new Redirect(response.headers.get("location"));
 */
export class Redirect {
  /** It may be relative to the call's URL. */
  readonly location: string;

  constructor(location: string) {
    if (typeof location !== "string") throw new TypeError("`new Redirect(location)` takes a string.");
    this.location = location;
  }
}

/**
 * One record, which the URL's origin wrote and may read. Its id is not the URL: ids outlive a run's values and are shown
 * to the CISO, and one URL can give a different page each time.
 */
export function labelPage(url: string | undefined): Labelling {
  const origin = originOf(url) ?? NO_ORIGIN;
  return {
    record: { kind: "page", id: randomUUID() },
    author: { address: origin, authenticated: true },
    readers: [origin],
  };
}
