/** Tag characters spell out ASCII that no reader sees. Their one honest use is in three flags. */

const FLAG = String.raw`\p{RGI_Emoji_Tag_Sequence}`;
const TAG_CHARACTERS = new RegExp(String.raw`(${FLAG})|[\u{E0000}-\u{E007F}]`, "gv");

export const withoutTagCharacters = (text: string): string =>
  text.includes("\udb40") ? text.replace(TAG_CHARACTERS, "$1") : text;
