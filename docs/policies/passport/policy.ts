import { allow, block, defaultPolicy, policy, rule, type Sources } from "camel-runtime/policy";

const MAY_RECEIVE_IT = ["travel.book_flight", "travel.apply_for_visa"];

/** `tools` sees through every operator, and through `extract()`. */
const hasPassport = (sources: Sources): boolean => sources.tools.includes("identity.passport_number");

const passportForTravelOnly = rule("passport-for-travel-only", (call) => {
  if (MAY_RECEIVE_IT.includes(call.tool)) return allow();
  const carried = [...call.arguments, ...call.refers];
  return carried.some(({ content, choice }) => hasPassport(content) || hasPassport(choice))
    ? block("The call holds something that was made from the passport number.")
    : allow();
});

/** Whatever is made from a passport number reaches only listed tools. */
export default policy("passport", [defaultPolicy, passportForTravelOnly]);
