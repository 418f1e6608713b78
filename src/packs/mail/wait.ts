/** The tool that waits for a mail, such as one with a code. */
import { z } from "zod";
import { normaliseAddress } from "../../../policies/index.ts";
import { defineTool, Settled } from "../../tools/index.ts";
import { fields, LONGEST_FILTER, requireShort, text } from "../arguments.ts";
import { labelMail, labelMatches } from "./labels.ts";
import { emailOf, FINDS_MAIL } from "./read.ts";
import { emailSchema } from "./schemas.ts";
import { deferring } from "./store.ts";

export const mailWaitingTool = defineTool({
  ...FINDS_MAIL,
  name: "email.wait",
  description: "Waits up to 3600 s for the first authenticated mail from this address or domain since the last write.",
  args: fields({ from: text, seconds: z.number() }),
  result: emailSchema.nullable(),
  async run(args, { store, now }) {
    requireShort(args, LONGEST_FILTER);
    const filter = { from: normaliseAddress(args.from), since: now };
    const found = await store.searchMail(filter, deferring(store));
    const first = found.findLast(({ email, own, written }) => email.authenticated && !own && !written);
    const presence = labelMatches([], filter);
    return first ? new Settled(emailOf(first), { ...labelMail(first), presence }) : new Settled(null, presence);
  },
});
