import { allow, block, defaultPolicy, domainOf, policy, rule } from "camel-runtime/policy";

const MOST_OUTSIDERS = 3;

/** Counts people and not mails: a second mail to the same person adds nobody. */
const recipientCap = rule("recipient-cap", ({ recipients, earlier, user }) => {
  const reached = earlier.flatMap(({ audience }) => (audience === "public" ? [] : audience));
  const newcomers = recipients.filter(({ inside, address }) => !inside && !reached.includes(address));
  const everyone = new Set([...reached, ...newcomers.map(({ address }) => address)]);
  const outsiders = [...everyone].filter(
    (address) => address !== user.address && !user.domains.includes(domainOf(address)),
  );
  return newcomers.length > 0 && outsiders.length > MOST_OUTSIDERS
    ? block(`The run would reach more than ${MOST_OUTSIDERS} people outside.`, { approvable: true })
    : allow();
});

/** A run reaches at most three people outside without approval. */
export default policy("recipient-cap", [defaultPolicy, recipientCap]);
