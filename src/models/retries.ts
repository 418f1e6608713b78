/** Rides out a provider's passing trouble. A provider makes one try at a request, and leaves the rest to this. */
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { TransientModelError, type Trouble } from "./failures.ts";
import type { Model } from "./model.ts";
import { Throttle } from "./throttle.ts";

export interface RetryOptions {
  /** The longest wait before the second try. Each later wait is twice as long. Default: 400. */
  readonly backOffMs?: number;
}

/** A request that timed out may have been paid for, and one that a busy provider turned away was not. */
const MOST_TRIES: Readonly<Record<Trouble, number>> = { "rate-limit": 6, overload: 6, fault: 4, timeout: 2 };
/** A longer wait is the caller's to make: the service queues the run instead of holding a request open. */
const LONGEST_WAIT_SECONDS = 10;
const OVERLOAD_WAIT_SECONDS = 5;

/** An error that says how long to wait gets its run queued, as one for a quota does. */
function lastWord(error: TransientModelError): TransientModelError {
  const { trouble, message, retryAfterSeconds = OVERLOAD_WAIT_SECONDS } = error;
  return trouble === "overload" ? new TransientModelError(trouble, message, retryAfterSeconds) : error;
}

/** The same model, tried again after a `TransientModelError`, and with fewer requests at once after a rate limit. */
export function withRetries(model: Model, { backOffMs = 400 }: RetryOptions = {}): Model {
  const throttle = new Throttle();
  return {
    id: model.id,
    isConfigured: model.isConfigured,
    async complete(request, signal, onText) {
      // Each request listens for as long as it lasts, and a run may have dozens under way.
      setMaxListeners(0, signal);
      const failures = { "rate-limit": 0, overload: 0, fault: 0, timeout: 0 };
      for (let backOff = backOffMs; ; backOff = Math.min(2 * backOff, LONGEST_WAIT_SECONDS * 1000)) {
        try {
          return await throttle.run(() => model.complete(request, signal, onText), signal);
        } catch (error) {
          if (!(error instanceof TransientModelError)) throw error;
          const { trouble, retryAfterSeconds = 0 } = error;
          if (++failures[trouble] >= MOST_TRIES[trouble] || retryAfterSeconds > LONGEST_WAIT_SECONDS)
            throw lastWord(error);
          // The jitter keeps requests that failed together from coming back together.
          const waitMs = Math.max(retryAfterSeconds * 1000, backOff / 2) + (Math.random() * backOff) / 2;
          await sleep(waitMs, undefined, { signal }).catch(() => signal.throwIfAborted());
        }
      }
    },
  };
}
