import { atMostOnce, defaultPolicy, policy } from "camel-runtime/policy";

/** A second charge in one run needs the user's approval. */
export default policy("at-most-once", [defaultPolicy, atMostOnce("shop.charge", { approvable: true })]);
