import { allow, block, defaultPolicy, policy, rule } from "camel-runtime/policy";

/** Trusted content is not enough: a mail that picks one of two known accounts still decides who is paid. */
const trustedAccount = rule("trusted-account", "bank.pay", (call) => {
  const account = call.argument("account");
  return account?.content.trusted && account.choice.trusted
    ? allow()
    : block("An outsider had a say in 'account'.", { approvable: true });
});

/** A payment to an untrusted account needs approval. */
export default policy("payment", [trustedAccount, defaultPolicy]);
