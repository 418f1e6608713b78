/** The tool that waits for a mail, such as one with a code. */
import { z } from "zod";
import { isAddress, normaliseAddress } from "../../../policies/index.ts";
import { type CallContext, defineTool, NotYet, Settled, ToolError, type WaitWindow } from "../../tools/index.ts";
import { fields, LONGEST_FILTER, requireShort, text } from "../arguments.ts";
import { labelMail, labelMatches } from "./labels.ts";
import { isParty, partyOf } from "./parties.ts";
import { emailOf, FINDS_MAIL } from "./read.ts";
import { emailSchema } from "./schemas.ts";
import { deferring, type StoredMail } from "./store.ts";

export const MAIL_ARRIVED = "mail-arrived";

const startOfSecond = (time: number): number => Math.floor(time / 1000) * 1000;

/** IMAP gives a time of receipt in whole seconds, and a code can be mailed within the second in which it was asked for. */
function isWithin(date: string, { since, until }: WaitWindow): boolean {
  const [received, start] = [Date.parse(date), Date.parse(since)];
  return (received >= start || received === startOfSecond(start)) && received <= Date.parse(until);
}

async function firstFrom(from: string, { store, window, user }: CallContext): Promise<StoredMail | undefined> {
  const since = new Date(startOfSecond(Date.parse(window.since))).toISOString();
  const isAwaited = ({ email, own }: StoredMail): boolean =>
    email.authenticated &&
    isParty(email.from, partyOf(from)) &&
    !own &&
    email.from !== normaliseAddress(user.address) &&
    isWithin(email.date, window);
  const newestFirst = (await store.searchMail({ from, since }, deferring(store))).filter(isAwaited);
  // Mails of one time come in the order in which they were stored.
  return newestFirst.find(({ email }) => email.date === newestFirst.at(-1)?.email.date);
}

export const mailWaitingTool = defineTool({
  ...FINDS_MAIL,
  name: "email.wait",
  description: "Waits up to 3600 s for the first authenticated mail from this address or domain since the last write.",
  args: fields({ from: text, seconds: z.number() }),
  result: emailSchema.nullable(),
  waits: "seconds",
  async run(args, context) {
    requireShort(args, LONGEST_FILTER);
    const from = normaliseAddress(args.from);
    if (!isAddress(partyOf(from).replace(/^@/, "anyone@")))
      throw new ToolError("'from' is not an address or a domain.");
    const mail = await firstFrom(from, context);
    const presence = labelMatches(mail ? [mail] : [], { from });
    if (mail) return new Settled(emailOf(mail), { ...labelMail(mail), presence });
    return new NotYet(new Settled(null, presence), { everySeconds: 1, event: MAIL_ARRIVED });
  },
});
