import { type Policy, policy, rule } from "./compose.ts";
import { colleagues, releases, steeredSent, untrustedSent, untrustedStored } from "./marks.ts";
import { noOutsidersLinks } from "./passed-links.ts";
import { canRead } from "./reading.ts";
import {
  contactsSpeakForThemselves,
  knownRecipients,
  noSteeredAnswers,
  nothingHiddenByOutsiders,
  publicStaysPublic,
  recipientsCanRead,
  writesAreNamed,
} from "./rules.ts";
import { allow, block } from "./verdict.ts";

/** P3 to P9 and `links`, with two releases: to recipients whom the user asked for, and of the plan's own decisions. */
export const defaultPolicy: Policy = policy("default", [
  knownRecipients,
  recipientsCanRead,
  noSteeredAnswers,
  publicStaysPublic,
  contactsSpeakForThemselves,
  nothingHiddenByOutsiders,
  writesAreNamed,
  noOutsidersLinks,
  releases,
  colleagues,
  steeredSent,
  untrustedSent,
  untrustedStored,
]);

const noRelease = rule("sealed", (call) => {
  const outsider = call.recipients.find((person) => !canRead(person, call.everything));
  if (!outsider) return allow();
  return block(`A recipient in '${outsider.field}' may not read the call's content, choice and context.`, {
    approvable: true,
  });
});

/** Every rule of `default`, and no release. */
export const sealedPolicy: Policy = policy("sealed", [defaultPolicy, noRelease]);

export const isShipped = (candidate: Policy): boolean => candidate === defaultPolicy || candidate === sealedPolicy;

export type PolicyChoice = "default" | "sealed" | Policy;

export function choosePolicy(choice: PolicyChoice = "default"): Policy {
  if (typeof choice === "function") return choice;
  if (choice === "default") return defaultPolicy;
  if (choice === "sealed") return sealedPolicy;
  throw new TypeError(`The policy must be "default", "sealed" or a function, not ${JSON.stringify(choice)}.`);
}
