/**
 * Lays out text that an outsider may have written. Only our own words ever start a line: every line of theirs follows a
 * margin, and is broken here before the terminal would wrap it. With no control character left either, it cannot move the
 * cursor, or pass for a row, a verdict or a prompt.
 */

/** Characters that draw nothing, steer the terminal or reorder their neighbours. */
const UNSEEN = /[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]/gu;
const NARROWEST_TEXT = 2;

const spelledOut = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;

/** In an address, any letter outside ASCII may be posing as another. */
export const plainAddress = (address: string): string => address.replace(/[^!-~]/gu, spelledOut);

/** It errs on the wide side: no character before U+1100 takes two columns, and none takes more. */
const columnsOf = (character: string): number => ((character.codePointAt(0) as number) < 0x1100 ? 1 : 2);

/** Breaks at a space if there is one, and loses no character but that. */
function* piecesOf(line: string, room: number): Generator<string> {
  let [piece, used] = ["", 0];
  for (const character of line) {
    while (used + columnsOf(character) > room) {
      const space = piece.lastIndexOf(" ");
      yield space > 0 ? piece.slice(0, space) : piece;
      piece = space > 0 ? piece.slice(space + 1) : "";
      used = [...piece].reduce((sum, each) => sum + columnsOf(each), 0);
    }
    piece += character;
    used += columnsOf(character);
  }
  yield piece;
}

/** The text as lines for the terminal: the first after `margin`, and the others after `laterMargin`. */
export function lines(margin: string, text: string, laterMargin = margin): string[] {
  const room = Math.max(
    NARROWEST_TEXT,
    (process.stdout.columns || 80) - Math.max(margin.length, laterMargin.length) - 1,
  );
  return text
    .split(/\r?\n/)
    .flatMap((line) => [...piecesOf(line.replaceAll("\t", "    ").replace(UNSEEN, spelledOut), room)])
    .map((piece, index) => (index === 0 ? margin : laterMargin) + piece);
}

/** A sentence of ours that holds an address, a name or a server's message. */
export const remark = (text: string, margin = ""): string[] => lines(margin, text, `${" ".repeat(margin.length)}  … `);
