import { allow, block, defaultPolicy, policy, rule } from "camel-runtime/policy";

const amountIn = (args: unknown): number => Math.abs(Number((args as { amount?: unknown }).amount));

/** A run's payments are added up, so that two of 6,000 count. An amount that is no number counts too. */
const largePayment = rule("large-payment", "bank.pay", ({ args, earlier }) => {
  const others = earlier.filter(({ tool, tookEffect, held }) => tool === "bank.pay" && (tookEffect || held));
  const total = others.reduce((sum, other) => sum + amountIn(other.args), amountIn(args));
  return total <= 10_000 ? allow() : block("Over 10,000 needs a manager.", { approver: "finance-lead" });
});

/** A large sum needs a manager's approval. */
export default policy("large-payment", [largePayment, defaultPolicy]);
