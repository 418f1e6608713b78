/**
 * Writes a text as pieces of earlier ones, in the manner of LZ77. A table remembers where short keys were seen. When a
 * key is met again, the match is followed as far as it goes, and becomes one piece however long it is. So a text that
 * is an earlier one with a few changes, at its ends or inside it, takes a few pieces.
 */
import { LRUCache } from "lru-cache";

/** Text of its own, or a stretch of the earlier text that has this name. */
export type Piece<Name> = string | { readonly from: Name; readonly start: number; readonly length: number };

const KEY_LENGTH = 32;
const TABLE_BITS = 15;
/** New text is probed ever more thinly, so that a long one costs little. */
const MISSES_PER_STRIDE = 64;
const CHARACTERS_KEPT = 8_000_000;

function slotOf(text: string, at: number): number {
  let hash = 0;
  for (let index = at; index < at + KEY_LENGTH; index++) hash = Math.imul(hash + text.charCodeAt(index), 0x9e3779b1);
  return hash >>> (32 - TABLE_BITS);
}

/** How far the two texts agree from these places on. Comparing slices is many times as fast as comparing characters. */
function matchLength(a: string, inA: number, b: string, inB: number): number {
  let length = 0;
  for (let step = 4096; step >= 1; step >>= 4) {
    while (inA + length + step <= a.length) {
      if (a.slice(inA + length, inA + length + step) !== b.slice(inB + length, inB + length + step)) break;
      length += step;
    }
  }
  return length;
}

export class RepeatFinder<Name> {
  /** The texts that were used last, by number. One that is larger than all the room takes all of it. */
  private readonly texts = new LRUCache<number, { name: Name; text: string }>({
    maxSize: CHARACTERS_KEPT,
    sizeCalculation: ({ text }) => Math.min(text.length + 1, CHARACTERS_KEPT),
  });
  /** By the slot of a key: the number of the text that had it last, and where. */
  private readonly seenIn = new Int32Array(2 ** TABLE_BITS);
  private readonly seenAt = new Int32Array(2 ** TABLE_BITS);
  private count = 0;

  /** Later texts may quote this one by its `name`. */
  piecesOf(text: string, name: Name): Piece<Name>[] {
    const pieces: Piece<Name>[] = [];
    const probed: number[] = [];
    let done = 0;
    for (let at = 0, misses = 0; at + KEY_LENGTH <= text.length; ) {
      probed.push(at);
      const slot = slotOf(text, at);
      const earlier = this.texts.get(this.seenIn[slot] as number);
      let start = this.seenAt[slot] as number;
      const end = earlier ? at + matchLength(text, at, earlier.text, start) : at;
      if (!earlier || end - at < KEY_LENGTH) {
        at += Math.ceil(++misses / MISSES_PER_STRIDE);
        continue;
      }
      for (; at > done && text[at - 1] === earlier.text[start - 1]; at--) start--;
      if (at > done) pieces.push(text.slice(done, at));
      pieces.push({ from: earlier.name, start, length: end - at });
      [at, done, misses] = [end, end, 0];
    }
    if (done < text.length) pieces.push(text.slice(done));
    this.remember(text, name, probed);
    return pieces;
  }

  /** Of two places with one key the first is kept, since a match from there can be longer. */
  private remember(text: string, name: Name, places: number[]): void {
    this.texts.set(++this.count, { name, text });
    for (const at of places.reverse()) {
      const slot = slotOf(text, at);
      this.seenIn[slot] = this.count;
      this.seenAt[slot] = at;
    }
  }
}
