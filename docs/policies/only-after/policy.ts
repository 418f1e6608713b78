import { defaultPolicy, onlyAfter, policy } from "camel-runtime/policy";

/** An order is shipped only once its payment has gone through. */
export default policy("only-after", [defaultPolicy, onlyAfter("shop.ship", "shop.charge")]);
