/** Splits an mbox file into messages as it streams by. Bytes are handled as Latin-1 text, which keeps each as it is. */
import { closeSync, createReadStream, openSync, readSync } from "node:fs";
import { MAX_MESSAGE_BYTES } from "../../packs/mail/store.ts";

// Some programs leave "From " in a body unescaped, so a separator must also have a time (or nothing) and a header next.
const SEPARATOR = /\nFrom (?:[^\n]{0,500}\d:\d\d[^\n]{0,100}|-? ?\r?)\n(?=[!-9;-~]{1,100}:)/g;
const LONGEST_SEPARATOR = 1024;
const CHUNK_BYTES = 256 * 1024;

export interface MboxEntry {
  /** Nothing, for a message past the limit. It is never read into memory. */
  readonly bytes: Buffer | undefined;
  /** How much of the file it takes up. */
  readonly size: number;
}

export const opensMbox = (head: Buffer): boolean => /^(\xef\xbb\xbf)?\s*From (?!\s*:)/.test(head.toString("latin1"));

function unescaped(bytes: Buffer): Buffer {
  if (!bytes.includes(">From ")) return bytes;
  return Buffer.from(bytes.toString("latin1").replace(/\n>(>*From )/g, "\n$1"), "latin1");
}

/** The offset at which each message ends. */
async function* endsOf(path: string): AsyncGenerator<number> {
  let carried = "";
  let offset = 0;
  let last = 0;
  for await (const chunk of createReadStream(path, { encoding: "latin1", highWaterMark: CHUNK_BYTES })) {
    const text = carried + chunk;
    for (const { index } of text.matchAll(SEPARATOR)) {
      // The end of each chunk is searched twice, in case it cuts a separator in two.
      if (offset + index < last) continue;
      last = offset + index + 1;
      yield last;
    }
    carried = text.slice(-LONGEST_SEPARATOR);
    offset += text.length - carried.length;
  }
  yield offset + carried.length;
}

/** Each message keeps its separator line, which the parser passes over. */
export async function* splitMbox(path: string): AsyncGenerator<MboxEntry> {
  const descriptor = openSync(path, "r");
  try {
    let start = 0;
    for await (const end of endsOf(path)) {
      const size = end - start;
      const bytes = size > MAX_MESSAGE_BYTES + LONGEST_SEPARATOR ? undefined : Buffer.alloc(size);
      if (bytes) readSync(descriptor, bytes, 0, size, start);
      const blankOpening = start === 0 && bytes?.includes("From ") === false;
      if (!blankOpening) yield { bytes: bytes && unescaped(bytes), size };
      start = end;
    }
  } finally {
    closeSync(descriptor);
  }
}
