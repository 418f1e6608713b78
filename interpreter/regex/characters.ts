export const END_OF_TEXT = -1;

const TABLE_SIZE = 256;
const UNKNOWN = 0;
const MEMBER = 1;
const STRANGER = 2;

/**
 * A test of one character. The host's engine gives the answers, which brings its case folding and Unicode tables,
 * and cannot backtrack on a single character.
 */
export class CharacterSet {
  readonly source: string;
  private readonly flags: string;
  private readonly table = new Uint8Array(TABLE_SIZE);
  private native: RegExp | undefined;
  private finder: RegExp | undefined;

  constructor(source: string, flags: string) {
    this.source = source;
    this.flags = flags.replace(/[dgmy]/g, "");
  }

  has(code: number): boolean {
    if (code === END_OF_TEXT) return false;
    const known = code < TABLE_SIZE ? this.table[code] : UNKNOWN;
    return known === UNKNOWN ? this.askHost(code) : known === MEMBER;
  }

  /** Where its first member is in a text, or -1. */
  firstIn(text: string): number {
    this.finder ??= new RegExp(this.source, this.flags);
    return text.search(this.finder);
  }

  private askHost(code: number): boolean {
    this.native ??= new RegExp(`^(?:${this.source})$`, this.flags);
    const member = this.native.test(String.fromCodePoint(code));
    if (code < TABLE_SIZE) this.table[code] = member ? MEMBER : STRANGER;
    return member;
  }
}

/**
 * The work of testing a character, in quarters of a unit. It does not depend on what the shared tables hold, so a
 * search costs the same whatever has run before it.
 */
export function quartersToTest(code: number): number {
  return code < TABLE_SIZE ? 1 : 12;
}

export function hasCase(code: number): boolean {
  const character = String.fromCodePoint(code);
  return character.toLowerCase() !== character || character.toUpperCase() !== character;
}

export function escapeCharacter(code: number, unicode: boolean): string {
  const hex = code.toString(16);
  return unicode ? `\\u{${hex}}` : `\\u${hex.padStart(4, "0")}`;
}

/** The character that a match moving in `direction` (1 or -1) meets next: a code point if `unicode`, else a unit. */
export function characterAt(text: string, position: number, direction: number, unicode: boolean): number {
  const index = direction > 0 ? position : position - 1;
  if (index < 0 || index >= text.length) return END_OF_TEXT;
  const unit = text.charCodeAt(index);
  if (!unicode || (unit & 0xf800) !== 0xd800) return unit;
  const pair = text.codePointAt(direction > 0 ? index : index - 1) ?? unit;
  return pair > 0xffff ? pair : unit;
}

export function widthOf(code: number): number {
  return code > 0xffff ? 2 : 1;
}

/** The position one character further in `direction`. */
export function stepOver(text: string, position: number, direction: number, unicode: boolean): number {
  return position + direction * widthOf(characterAt(text, position, direction, unicode));
}

export function splitsPair(text: string, position: number): boolean {
  return (text.codePointAt(position - 1) ?? 0) > 0xffff;
}

export function isLineBreak(code: number): boolean {
  return code === 0x0a || code === 0x0d || code === 0x2028 || code === 0x2029;
}

const TWIN_UNITS = /^(.)\1$/is;
const TWIN_CODE_POINTS = /^(.)\1$/isu;

export function sameIgnoringCase(left: number, right: number, unicode: boolean): boolean {
  return (unicode ? TWIN_CODE_POINTS : TWIN_UNITS).test(String.fromCodePoint(left, right));
}
