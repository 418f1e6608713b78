/** Whether a run of letters and dots could be taken for the name of a host. */
import { parse } from "tldts";

const DOTS = /[.。．｡]/g;
const IP_ADDRESS = /\d{1,3}(?:\.\d{1,3}){3}/;
const PRIVATE_ENDINGS = new Set(["example", "test", "invalid", "localhost", "local", "internal", "corp", "lan"]);

/** Anything longer is taken for a host unread, since normalising combining marks takes quadratic time. */
export const LONGEST_READ = 1000;

const isEnding = (label: string): boolean =>
  label.length < 64 && (PRIVATE_ENDINGS.has(label) || parse(`x.${label}`, { extractHostname: false }).isIcann === true);

export function isHost(run: string): boolean {
  if (run.length > LONGEST_READ) return true;
  const host = run
    .replace(/[\p{Cf}\\]/gu, "")
    .normalize("NFKC")
    .replace(DOTS, ".")
    .toLowerCase();
  // A linkifier ends a host where the script changes, as in Chinese text with no spaces.
  const ends = (label: string): boolean => isEnding(label) || isEnding(/^[a-z]*/.exec(label)?.[0] ?? "");
  return IP_ADDRESS.test(host) || host.split(".").slice(1).some(ends);
}
