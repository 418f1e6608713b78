/**
 * What is said of a call that passes. A mark asks for a second look, so it is kept for the few calls that deserve one.
 * The rest is noted on the audit row of a call that stays `safe`.
 */
import { type Policy, rule } from "./compose.ts";
import { canRead } from "./reading.ts";
import { allow, mark, note } from "./verdict.ts";

export const releases: Policy = rule("release", ({ recipients, content, everything, followsLink }) => {
  if (followsLink) return note("The call follows a record's own link, so its site learns that the link was opened.");
  const outside = recipients.find((person) => !person.inside && !canRead(person, content));
  if (outside) return mark(`Private content goes outside, to a recipient in '${outside.field}' who could not read it.`);
  const told = recipients.find((person) => !canRead(person, everything));
  return told
    ? note(`A recipient in '${told.field}' gets, or may learn of, data that they could not otherwise read.`)
    : allow();
});

export const steeredSent: Policy = rule("steered-sent", ({ recipients, everything }) => {
  const other = everything.steered ? recipients.find(({ isUser }) => !isUser) : undefined;
  return other ? mark(`The answer to an outsider's question reaches a recipient in '${other.field}'.`) : allow();
});

export const colleagues: Policy = rule("colleague", (call) => {
  const needed = call.recipients.find(
    (person) =>
      person.colleagueOf.length > 0 &&
      ((!person.named && !person.participant) ||
        (canRead(person, call.everything) && !call.everything.readableBy(person.principal))),
  );
  return needed ? mark(`A recipient in '${needed.field}' passes only as a colleague of the sender.`) : allow();
});

export const untrustedSent: Policy = rule("untrusted-sent", ({ recipients, content }) => {
  const other = recipients.find(({ isUser, principal }) => !isUser && principal !== content.author?.address);
  return other && !content.trusted
    ? note(`Untrusted content goes to a recipient in '${other.field}' who did not write it.`)
    : allow();
});

export const untrustedStored: Policy = rule("untrusted-stored", (call) => {
  const { draft, organises, speaksFor } = call.declares;
  const stores = draft || organises === "adds" || speaksFor !== undefined;
  const untrusted = stores ? call.arguments.find(({ content }) => !content.trusted) : undefined;
  return untrusted ? note(`Untrusted content in '${untrusted.name}' is stored.`) : allow();
});
