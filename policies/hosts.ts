/** Whether a run of letters and dots could be taken for the name of a host. */
import { parse } from "tldts";

const DOTS = /[.。．｡]/g;
const IP_ADDRESS = /\d{1,3}(?:\.\d{1,3}){3}/;
const PRIVATE_ENDINGS = "example test invalid localhost local internal corp lan";
/** Linkifiers know these, though the public suffix list has no rule for the ending alone. */
const UNLISTED_ENDINGS = "an za web goo helsinki juniper wolterskluwer xihuan";
const OTHER_ENDINGS = new Set(`${PRIVATE_ENDINGS} ${UNLISTED_ENDINGS}`.split(" "));
/** A linkifier takes these for a host whatever follows, and even inside a word. */
const SURE_SIGN = /www\.|\.xn--/;

/** Anything longer is taken for a host unread, since normalising combining marks takes quadratic time. */
export const LONGEST_READ = 1000;

const isEnding = (label: string): boolean =>
  label !== "" &&
  label.length < 64 &&
  (OTHER_ENDINGS.has(label) || parse(`x.${label}`, { extractHostname: false }).isIcann === true);

/** A linkifier ends a host at a symbol, or where the script changes, as in Chinese text with no spaces. */
const startsWithEnding = (label: string): boolean =>
  [/^[a-z]*/, /^[\p{L}\p{M}]*/u].some((letters) => isEnding(letters.exec(label)?.[0] ?? ""));

function readsAsHost(text: string): boolean {
  const host = text.replace(DOTS, ".").toLowerCase();
  return IP_ADDRESS.test(host) || SURE_SIGN.test(host) || host.split(".").slice(1).some(startsWithEnding);
}

export function isHost(run: string): boolean {
  if (run.length > LONGEST_READ) return true;
  // One renderer drops a backslash or an invisible character, and another ends the host there.
  const normalised = run.replace(/[\p{Cf}\\]/gu, "").normalize("NFKC");
  return readsAsHost(run) || (normalised !== run && readsAsHost(normalised));
}
