/**
 * Whether the receiving server vouched for the From domain. A sender can write any header, but only below those that
 * the receiving server adds, so only the topmost `Authentication-Results` is believed, and only under the server's id.
 * Inside one Microsoft 365 tenant nothing is checked by DMARC, and Exchange vouches in headers of its own.
 */
import type { HeaderLines } from "mailparser";
import { normaliseDomain } from "../../../policies/addresses.ts";
import { headerValue, headerValues, withoutComments } from "./mime.ts";

interface Server {
  /** `id` is whatever comes before the first semicolon. */
  wrote(id: string): boolean;
  /** It writes one header for each group of checks, one directly below the other. */
  readonly splitsResults?: boolean;
}

const PROVIDERS = new Map<string, Server>([
  ["gmail", { wrote: (id) => id === "mx.google.com" }],
  // It mostly gives no id and opens with a result. It renames the header that a message arrives with.
  ["microsoft365", { wrote: (id) => /^(spf|dkim)=/.test(id) || id === "mx.microsoft.com" }],
  ["fastmail", { wrote: (id) => /^[a-z0-9-]+\.messagingengine\.com$/.test(id), splitsResults: true }],
]);

const RESULTS = "authentication-results";
/** A server adds its headers above these. */
const AUTHORS_HEADERS = new Set(["from", "to", "subject", "date", "message-id"]);
/** With two of one of these, the server may have checked one while we show the other. */
const ONCE_ONLY = ["from", "subject", "to", "cc", "reply-to"];

/** The id and the results of one header, or nothing if it cannot be read safely. */
function clausesOf(line: string): string[] | undefined {
  const value = headerValue(line).toLowerCase();
  // Servers echo the envelope sender, whose quoted local part could close a comment and add a result.
  const quotedStrings = value.match(/"(?:[^"\\]|\\.)*"?/g) ?? [];
  if (quotedStrings.some((text) => /dmarc/.test(text) && /[;()]/.test(text))) return undefined;
  const unquoted = value.replace(/"([a-z0-9.-]+)"/g, "$1");
  return withoutComments(unquoted)
    ?.split(";")
    .map((clause) => clause.trim().replace(/ +/g, " ").replace(/ ?= ?/g, "="));
}

const idOf = (clauses: readonly string[]): string => (clauses[0] ?? "").replace(/ 1$/, "");

function dmarcResults(lines: HeaderLines, server: Server): string[] {
  const top = lines.findIndex(({ key }) => key === RESULTS || AUTHORS_HEADERS.has(key));
  let topId: string | undefined;
  for (const { key, line } of lines.slice(Math.max(top, 0))) {
    const clauses = key === RESULTS ? clausesOf(line) : undefined;
    if (!clauses) break;
    topId ??= idOf(clauses);
    if (idOf(clauses) !== topId || !server.wrote(topId)) break;
    const results = clauses.filter((clause) => /^dmarc[=/]/.test(clause));
    if (results.length > 0 || !server.splitsResults) return results;
  }
  return [];
}

/** Mail from outside has had its sender's IP address checked. Gmail writes the header on no other mail. */
const cameFromOutside = (results: string): boolean =>
  /sender ip is\s+[^\s)]|compauth|spf\s*=\s*(?!\s|none)|mx\.google\.com\s*;/i.test(results);

/**
 * Whether any server recorded that it failed DMARC, could not finish the check, or took it in from outside with no pass,
 * as from a domain that has no policy. Every header counts here, since a sender can add a result but remove none.
 * Exchange writes `dmarc=none` on the user's own mail.
 */
export function mayBeForged(lines: HeaderLines): boolean {
  const failure = /(?<![\w.-])dmarc(?:\/\d+)? ?= ?(?! |pass|none|bestguesspass)/i;
  const passes = (line: string): boolean => clausesOf(line)?.some((clause) => /^dmarc=pass\b/.test(clause)) ?? false;
  return lines.some(
    ({ key, line }) => key === RESULTS && (failure.test(headerValue(line)) || (cameFromOutside(line) && !passes(line))),
  );
}

/** They show that it was passed on under a From that the colleague who did so need not own. */
const PASSED_ON = ["sender", "resent-from", "x-ms-exchange-inbox-rules-loop", "x-ms-exchange-forwardingloop"];
/** A connector that an administrator calls "externally secured" makes all that comes through it internal. */
const EXTERNALLY_SECURED = "10";

/**
 * Whether someone who had logged in to the user's own Microsoft 365 tenant sent it. Exchange's header firewall strips
 * every `X-MS-Exchange-Organization-` header from mail that enters the organisation, and then stamps `AuthAs: Anonymous`.
 * `X-MS-Exchange-CrossTenant-AuthAs` proves nothing, since any tenant's mail leaves with `Internal`: it can only refute.
 */
function isInternalToTenant(lines: HeaderLines, fromDomain: string, microsoft: Server): boolean {
  const values = (name: string): string[] => headerValues(lines, name).map((value) => value.trim().toLowerCase());
  const stamped = (name: string): string[] => values(`x-ms-exchange-${name}`);
  const [results, ...otherResults] = lines.filter(({ key }) => key === RESULTS);
  const clauses = (results && clausesOf(results.line)) ?? [];
  const domain = clauses
    .map((clause) => /^dmarc=none (?:action=none )?header\.from=(\S+)$/.exec(clause)?.[1])
    .find(Boolean);
  return (
    stamped("organization-authas").join() === "internal" &&
    stamped("organization-messagedirectionality").every((value) => value === "originating") &&
    !stamped("organization-authmechanism").includes(EXTERNALLY_SECURED) &&
    stamped("crosstenant-authas").every((value) => value === "internal") &&
    PASSED_ON.every((name) => values(name).length === 0) &&
    microsoft.wrote(idOf(clauses)) &&
    otherResults.length === 0 &&
    !cameFromOutside(results?.line ?? "") &&
    normaliseDomain(domain ?? "") === fromDomain
  );
}

/** `setting` is `gmail`, `microsoft365`, `fastmail`, or the id under which a server such as OpenDMARC writes. */
export function isVouchedFor(lines: HeaderLines, fromDomain: string, setting: string): boolean {
  if (ONCE_ONLY.some((name) => lines.filter(({ key }) => key === name).length > 1)) return false;
  const name = setting.trim().toLowerCase();
  const server = PROVIDERS.get(name) ?? { wrote: (id) => id !== "" && id === name };
  if (name === "microsoft365" && isInternalToTenant(lines, fromDomain, server)) return true;
  const [result, ...others] = dmarcResults(lines, server);
  if (result === undefined || others.length > 0) return false;
  const [verdict, ...properties] = result.split(" ");
  const domains = properties.flatMap((property) => /^header\.from=(.*)/.exec(property)?.[1] ?? []);
  return verdict === "dmarc=pass" && domains.length === 1 && normaliseDomain(domains[0] ?? "") === fromDomain;
}
