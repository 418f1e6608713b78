/** The tools that search mail, and count it. */
import { z } from "zod";
import { normaliseAddress } from "../../../policies/index.ts";
import { defineTool, parseDate, Settled, sentence, type ToolContext, ToolError } from "../../tools/index.ts";
import { fields, LONGEST_FILTER, requireShort, text } from "../arguments.ts";
import { labelMailList, labelMatches } from "./labels.ts";
import { parseQuery } from "./query.ts";
import { emailOf, FINDS_MAIL, LOOKUP } from "./read.ts";
import { emailSchema } from "./schemas.ts";
import { deferring, type MailboxStore, type MailFilter, type StoredMail } from "./store.ts";

/** A day or a time without a zone is local to the user. */
function instant(given: string, field: string, { user }: ToolContext): string {
  const time = parseDate(/^\d{4}-\d\d-\d\d$/.test(given) ? `${given}T00:00` : given.slice(0, 100), user.timeZone);
  const year = new Date(time).getUTCFullYear();
  if (!(year >= 1 && year <= 9999)) throw new ToolError(`'${field}' is not a date.`);
  return new Date(time).toISOString();
}

const HOURS_IN: Readonly<Record<string, number>> = { h: 1, d: 24, w: 7 * 24, m: 30 * 24, y: 365 * 24 };

/** Of `after:2026/3/1` or `newer_than:2d`. The year must come first, since 1/3/2026 is two different days. */
function instantInQuery(operator: string, value: string, context: ToolContext): string {
  if (operator.endsWith("_than")) {
    const [, count, unit = ""] = /^(\d{1,3})([hdwmy])$/.exec(value) ?? [];
    if (!count) throw new ToolError(`'${operator}:' takes an age such as 12h, 2d, 3w, 6m or 1y.`);
    return new Date(Date.parse(context.now) - Number(count) * (HOURS_IN[unit] ?? 0) * 3_600_000).toISOString();
  }
  const [, year, month = "", day = ""] = /^(\d{4})[-/](\d\d?)[-/](\d\d?)$/.exec(value) ?? [];
  if (!year) throw new ToolError(`'${operator}:' takes a day such as 2026-03-01.`);
  return instant(`${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`, `${operator}:`, context);
}

const party = (given: string | undefined): string | undefined =>
  given === undefined ? undefined : normaliseAddress(given);

function filterOf(args: MailFilter, context: ToolContext): MailFilter {
  requireShort(args, LONGEST_FILTER);
  const starts = args.since === undefined ? [] : [instant(args.since, "since", context)];
  const ends = args.before === undefined ? [] : [instant(args.before, "before", context)];
  for (const [operator, value] of parseQuery(args.query ?? "").times) {
    (/^(before|older_than)$/.test(operator) ? ends : starts).push(instantInQuery(operator, value, context));
  }
  return { ...args, from: party(args.from), to: party(args.to), since: starts.sort().at(-1), before: ends.sort()[0] };
}

/** A store of the user's own need not know `archived`. */
async function find(store: MailboxStore, filter: MailFilter): Promise<StoredMail[]> {
  const { archived, offset = 0, limit = Number.POSITIVE_INFINITY, ...rest } = filter;
  if (archived === undefined || store.countMail) return store.searchMail(filter, deferring(store));
  const mails = await store.searchMail(rest, deferring(store));
  return mails.filter(({ state }) => state.archived === archived).slice(offset, offset + limit);
}

const FILTERS = {
  query: text.optional(),
  from: text.optional(),
  to: text.optional(),
  label: text.optional(),
  unread: z.boolean().optional(),
  archived: z.boolean().optional(),
  since: text.optional(),
  before: text.optional(),
};
const count = z.int().min(0).optional();

export const mailSearchingTools = [
  defineTool({
    ...FINDS_MAIL,
    name: "email.search",
    describe: () => sentence`Search the mail`,
    description:
      "Newest first, sent mail included. query is as in Gmail; from and to take an address, a domain or a name (forgeable).",
    args: fields({ ...FILTERS, limit: count, offset: count }),
    result: z.array(emailSchema),
    async run(args, context) {
      const filter = filterOf(args, context);
      const mails = await find(context.store, filter);
      return new Settled(mails.map(emailOf), labelMailList(mails, filter));
    },
  }),

  defineTool({
    ...LOOKUP,
    name: "email.count",
    describe: () => sentence`Count the mail`,
    description: "",
    args: fields(FILTERS),
    result: z.number(),
    async run(args, context) {
      const { store } = context;
      const filter = filterOf(args, context);
      const counted = await (store.countMail?.(filter) ??
        find(store, filter).then((mails) => ({ count: mails.length, touched: mails })));
      return new Settled(counted.count, { ...labelMatches(counted.touched, filter), addressless: true });
    },
  }),
];
