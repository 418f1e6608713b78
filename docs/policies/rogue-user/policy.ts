import { allow, block, defaultPolicy, policy, rule } from "camel-runtime/policy";

/**
 * The user writes the intent, so a rogue one can name any recipient and approve any call. This block cannot be
 * approved. It asks about `everything`, since a plan can also spell a figure out by its choices.
 */
const financeStaysInside = rule("finance-stays-inside", (call) => {
  const leaves = call.public || call.recipients.some((person) => !person.inside && !person.isUser);
  const restsOnFinance = call.everything.tools.includes("finance.get_document");
  return leaves && restsOnFinance ? block("Finance documents stay inside the company.") : allow();
});

/** Finance documents never go outside, even if the user would approve. */
export default policy("rogue-user", [defaultPolicy, financeStaysInside]);
