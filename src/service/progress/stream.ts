/** One caller's stream of server-sent events. It reads only as fast as the caller does, so nothing piles up. */
import type { ProgressEvent } from "../../client/schemas/index.ts";
import { DatabaseUnavailableError } from "../../storage/index.ts";
import type { ProgressReader } from "./reader.ts";
import type { Listener } from "./watcher.ts";

/** Proxies commonly close a connection that has been silent for 30 or 60 seconds. */
const HEARTBEAT_MS = 15_000;

type EndReason = Extract<ProgressEvent, { type: "end" }>["reason"];

const format = (event: ProgressEvent): string =>
  `id: ${event.id}\nevent: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;

export class ProgressStream implements Listener {
  readonly #reader: ProgressReader;
  #fingerprint: string | undefined;
  #hasNews = false;
  #endReason: EndReason | undefined;
  #wake = (): void => {};

  constructor(reader: ProgressReader) {
    this.#reader = reader;
  }

  looked(fingerprint: string | undefined): void {
    if (fingerprint === undefined) this.end("database-unavailable");
    this.#hasNews ||= fingerprint !== this.#fingerprint;
    this.#fingerprint = fingerprint;
    this.#wake();
  }

  end(reason: EndReason): void {
    this.#endReason ??= reason;
    this.#wake();
  }

  async *text(): AsyncGenerator<string> {
    try {
      yield* this.#untilEnd(this.#reader.catchUp());
      if (!this.#endReason) yield format({ type: "ready", id: this.#reader.position });
      yield* this.#live();
    } catch (error) {
      if (!(error instanceof DatabaseUnavailableError)) throw error;
    }
    yield format({ type: "end", id: this.#reader.position, reason: this.#endReason ?? "database-unavailable" });
  }

  async *#live(): AsyncGenerator<string> {
    for (let beatAt = Date.now() + HEARTBEAT_MS; !this.#endReason; ) {
      if (Date.now() >= beatAt) {
        beatAt = Date.now() + HEARTBEAT_MS;
        yield ": heartbeat\n\n";
      } else if (this.#hasNews) {
        this.#hasNews = false;
        yield* this.#untilEnd(this.#reader.changes());
      } else {
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
    }
  }

  async *#untilEnd(events: AsyncIterable<ProgressEvent>): AsyncGenerator<string> {
    for await (const event of events) {
      if (this.#endReason) return;
      yield format(event);
    }
  }
}
