/**
 * Writes a text as pieces of earlier ones, in the manner of LZ77. A table remembers where short keys were seen. When a
 * key is met again, the match is followed as far as it goes, and becomes one piece however long it is. So a text that
 * is an earlier one with a few changes, at its ends or inside it, takes a few pieces.
 */
import { LRUCache } from "lru-cache";

/** Text of its own, or a stretch of the earlier text that has this name. */
export type Piece<Name> = string | { readonly from: Name; readonly start: number; readonly length: number };

const KEY_LENGTH = 32;
const KEYS_KEPT = 32_768;
/** New text is probed ever more thinly, so that a long one costs little. */
const MISSES_PER_STRIDE = 64;
const CHARACTERS_KEPT = 8_000_000;

function hashOf(text: string, at: number): number {
  let hash = 0;
  for (let index = at; index < at + KEY_LENGTH; index++) hash = Math.imul(hash + text.charCodeAt(index), 0x9e3779b1);
  return hash >>> 2;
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
  /**
   * By the hash of a key: the number of the text that had it last, and where. The oldest key makes room, and not one
   * that shares a slot: a long text may be known by its first key alone, and would be stored anew if that were lost.
   */
  private readonly seen = new LRUCache<number, { inText: number; at: number }>({
    maxSize: KEYS_KEPT,
    sizeCalculation: () => 1,
  });
  private count = 0;

  /** Later texts may quote this one by its `name`. */
  piecesOf(text: string, name: Name): Piece<Name>[] {
    const pieces: Piece<Name>[] = [];
    const probed: number[] = [];
    let done = 0;
    for (let at = 0, misses = 0; at + KEY_LENGTH <= text.length; ) {
      probed.push(at);
      const seen = this.seen.peek(hashOf(text, at));
      const earlier = seen && this.texts.get(seen.inText);
      let start = seen?.at ?? 0;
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
    for (const at of places.reverse()) this.seen.set(hashOf(text, at), { inText: this.count, at });
  }
}
