/** The one place where the bytes of a mail become text. Libraries do the detecting and the decoding. */
import { isUtf8 } from "node:buffer";
import chardet from "chardet";
import { getEncoding } from "encoding-sniffer";
import iconv from "iconv-lite";
import { decode, normalizeCharset } from "libmime/lib/charset";

/** Mail has these, and the web's standard, which the sniffer follows, does not. */
const NOT_ON_THE_WEB = /utf-?(7|32)$|^(cp|ibm)(437|85\d)$/i;
const SAMPLE_BYTES = 16 * 1024;
const WESTERN = /^(windows-1252|ISO-8859-1)$/;

/** chardet names something for any three words, so its guess must be well ahead of the commonest charset. */
function likelyCharset(bytes: Buffer): string {
  const guesses = chardet.analyse(bytes.subarray(0, SAMPLE_BYTES)).filter(({ name }) => name !== "ASCII");
  const needed = Math.max(15, 2 * (guesses.find(({ name }) => WESTERN.test(name))?.confidence ?? 0));
  return guesses.find(({ confidence }) => confidence >= needed)?.name ?? "windows-1252";
}

/** A byte-order mark counts first, then the declared charset, then one that `markup` declares in itself. */
export function decodeText(bytes: Buffer, declared?: string, markup = false): string {
  // Programs declare ASCII for whatever they have not looked at.
  const label = declared && !/ascii|unknown/i.test(declared) ? normalizeCharset(declared) : undefined;
  if (label && NOT_ON_THE_WEB.test(label) && iconv.encodingExists(label)) return iconv.decode(bytes, label);
  const charset = getEncoding(bytes, {
    transportLayerEncodingLabel: label,
    defaultEncoding: isUtf8(bytes) ? "utf-8" : label ? "windows-1252" : likelyCharset(bytes),
    maxBytes: markup ? SAMPLE_BYTES : 3,
  });
  return decode(bytes, charset).replace(/^\ufeff/, "");
}
