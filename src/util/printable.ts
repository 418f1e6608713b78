/** Mail can hold characters that move the cursor, set the clipboard or reverse a line. None of them is printed. */

const UNSAFE = /(?![\n\t])[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}\p{Cs}\ufffe\uffff]/gu;

/** Spells each out as `\u001b`, which leaves JSON meaning the same. */
export const harmless = (text: string): string =>
  text
    .replaceAll("\r\n", "\n")
    .replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** For a subject or a file's name, which must not be able to start a line either. */
export const oneLine = (text: string): string => text.replace(/\p{C}/gu, " ");
