/**
 * `camel-runtime/policy`: write rules, and compose them with the shipped policies.
 *
 * @example
 * import { allow, block, defaultPolicy, policy, rule } from "camel-runtime/policy";
 *
 * const insideOnly = rule("inside-only", "email.forward", (call) =>
 *   call.recipients.every((person) => person.inside) ? allow() : block("Mail is forwarded inside only."),
 * );
 * export default policy("acme", [defaultPolicy, insideOnly]);
 */
export {
  type Author,
  type Label,
  type Readers,
  type RecordFacts,
  recordsIn,
  type Source,
  type Sources,
  sourcesIn,
} from "../interpreter/index.ts";
export { domainOf, isAddress, normaliseAddress, normaliseDomain } from "./addresses.ts";
export type { TrustEntry } from "./baseline.ts";
export type { Argument, ArgumentValue, Call, EarlierCall, Recipient, ReferredRecord, ToolArguments } from "./call.ts";
export { identify, type Policy, policy, rule } from "./compose.ts";
export type { AudienceFields, AudienceOrigin, Declaration } from "./declaration.ts";
export { makeLinksInert } from "./links.ts";
export { colleagues, releases, steeredSent, untrustedSent, untrustedStored } from "./marks.ts";
export { originOf } from "./origins.ts";
export { noOutsidersLinks } from "./passed-links.ts";
export { organisationOf } from "./providers.ts";
export { canRead } from "./reading.ts";
export {
  contactsSpeakForThemselves,
  knownRecipients,
  noSteeredAnswers,
  nothingHiddenByOutsiders,
  publicStaysPublic,
  recipientsCanRead,
  writesAreNamed,
} from "./rules.ts";
export { atMostOnce, onlyAfter } from "./sequence.ts";
export { choosePolicy, defaultPolicy, type PolicyChoice, sealedPolicy } from "./shipped.ts";
export {
  allow,
  type BlockOptions,
  block,
  type Finding,
  mark,
  note,
  OUTCOMES,
  type Outcome,
  type Verdict,
} from "./verdict.ts";
