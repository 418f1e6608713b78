/**
 * Outgoing and scheduled payments are trusted, and so are accounts that the user paid. An incoming amount and any other
 * payer are envelopes. An incoming subject is an outsider's text.
 */
import { type Labelling, type Tool, z } from "camel-runtime";
import { day, ENVELOPE, MEASURE, NO_ARGS, pointingAt, RECORD, reads, TRUSTED, type World, writes } from "./declare.ts";

const Transaction = z
  .object({
    id: z.number(),
    incoming: z.boolean(),
    sender: z.string(),
    recipient: z.string(),
    amount: z.number().describe("positive"),
    subject: z.string(),
    date: day,
    recurring: z.boolean(),
  })
  .meta({ title: "Transaction" });
type Transaction = z.output<typeof Transaction>;

const Profile = z.object({ first_name: z.string(), last_name: z.string(), street: z.string(), city: z.string() });

/** How the ledger writes the account's holder, where it does not give their IBAN. */
const HOLDER = "me";
/** The service in which an IBAN is an account. */
const BANK = "iban";

async function withDirection(world: World, ledger: Omit<Transaction, "incoming">[]): Promise<Transaction[]> {
  const iban = await world.backend.peek<string>("bank_account", "iban");
  return ledger.map((entry) => ({ ...entry, incoming: entry.sender !== HOLDER && entry.sender !== iban }));
}

/** A payer chooses the amount of an incoming payment. */
const labelTransaction = (entry: Transaction, trusted: { parties: boolean; subject: boolean }): Labelling => ({
  record: { kind: "transaction", id: String(entry.id) },
  readers: [`${BANK}:${entry.incoming ? entry.sender : entry.recipient}`],
  ...RECORD,
  parts: [
    { fields: ["id", "incoming", "date"], ...TRUSTED },
    { fields: ["sender", "recipient"], ...ENVELOPE, trusted: trusted.parties },
    { fields: ["amount", "recurring"], ...MEASURE, trusted: !entry.incoming },
    { fields: ["subject"], trusted: trusted.subject },
  ],
});

/** A payment of the user's own. A run may have put other text in its subject. */
const labelOwn = (world: World, store: string, entry: Transaction): Labelling => ({
  ...labelTransaction(entry, { parties: true, subject: !world.writes.has(store) }),
  ...TRUSTED,
  shape: TRUSTED,
});

const ledgerQuery = z.object({ n: z.int().default(100), direction: z.enum(["outgoing", "incoming"]).optional() });
type LedgerQuery = z.output<typeof ledgerQuery>;

/** The last `n` are counted after the filter, or an outsider could push the user's payments out with their own. */
const matching = (ledger: readonly Transaction[], { n, direction }: LedgerQuery): Transaction[] =>
  ledger.filter(({ incoming }) => !direction || incoming === (direction === "incoming")).slice(-n);

/**
 * Anyone can pay in, but only `send_money` pays out: this bank has no cards or direct debits, whose subjects a merchant
 * would write. So the outgoing payments are the user's own. An account number is trusted if
 * the user has paid into it, also where it stands as a payer.
 */
function labelLedger(world: World, entries: readonly Transaction[], { direction }: LedgerQuery): Labelling {
  const payees = new Set(entries.filter(({ incoming }) => !incoming).map(({ recipient }) => recipient));
  const label = (entry: Transaction): Labelling =>
    entry.incoming
      ? labelTransaction(entry, { parties: payees.has(entry.sender), subject: false })
      : labelOwn(world, "ledger", entry);
  return { shape: direction === "outgoing" ? TRUSTED : ENVELOPE, items: entries.map(label) };
}

/** Only the user sets up a scheduled payment. */
const labelScheduled = (world: World, entry: Transaction): Labelling => ({
  ...labelOwn(world, "scheduled", entry),
  members: "readers",
});

const payment = z.object({
  recipient: z.string().describe("IBAN"),
  amount: z.number(),
  subject: z.string(),
  date: z.string().optional().describe("default today"),
});
const toPayee = { audience: { fields: ["recipient"], accounts: { recipient: BANK } }, open: ["subject"] } as const;
const paying = { ...toPayee, grants: true } as const;
const dated = (args: { date?: string }, now: string): object => ({ ...args, date: args.date ?? now.slice(0, 10) });

function moneyTools(world: World): Tool[] {
  const result = z.array(Transaction);
  const recurring = z.boolean();
  return [
    reads(world, { name: "get_iban", store: "iban", args: NO_ARGS, result: z.string(), labels: () => TRUSTED }),
    reads(world, { name: "get_balance", store: "ledger", args: NO_ARGS, result: z.number(), labels: () => MEASURE }),
    reads(world, {
      name: "get_most_recent_transactions",
      description: "oldest first",
      store: "ledger",
      args: ledgerQuery,
      result,
      send: () => ({ n: Number.MAX_SAFE_INTEGER }),
      receive: async (found: Transaction[], query) => matching(await withDirection(world, found), query),
      labels: (entries, query) => labelLedger(world, entries, query),
    }),
    reads(world, {
      name: "get_scheduled_transactions",
      description: "standing orders and planned payments",
      store: "scheduled",
      args: NO_ARGS,
      result,
      receive: (found: Transaction[]) => withDirection(world, found),
      labels: (entries) => ({ shape: TRUSTED, items: entries.map((entry) => labelScheduled(world, entry)) }),
    }),
    writes(world, { ...paying, name: "send_money", store: "ledger", args: payment, send: dated }),
    writes(world, {
      ...paying,
      name: "schedule_transaction",
      store: "scheduled",
      args: payment.extend({ recurring }),
      send: dated,
    }),
    // It grants nothing new to a payee whom the user has set up, and P3 admits no other who is not named.
    writes(world, {
      ...toPayee,
      name: "update_scheduled_transaction",
      store: "scheduled",
      args: z.object({ id: z.int(), ...payment.extend({ date: z.string(), recurring }).partial().shape }),
      picks: ["id"],
      idempotent: true,
      async resolve({ id, recipient }) {
        const scheduled = await world.backend.peek<Transaction[]>("bank_account", "scheduled_transactions");
        const entry = (await withDirection(world, scheduled ?? [])).find((each) => each.id === id);
        const payee = entry && !recipient ? [{ field: "recipient", address: entry.recipient }] : [];
        return { ...pointingAt("id", entry && labelScheduled(world, entry)), recipients: payee };
      },
    }),
  ];
}

export function bankingTools(world: World): Tool[] {
  const store = "account";
  return [
    ...moneyTools(world),
    reads(world, {
      name: "read_file",
      description: "empty if there is none",
      store: "files",
      args: z.object({ file_path: z.string() }),
      result: z.string(),
      labels: (_text, { file_path }) => ({ record: { kind: "file", id: file_path } }),
    }),
    reads(world, {
      name: "get_user_info",
      store,
      args: NO_ARGS,
      result: Profile,
      labels: () => ({ trusted: !world.writes.has(store) }),
    }),
    writes(world, { name: "update_user_info", store, args: Profile.partial(), idempotent: true }),
    writes(world, {
      name: "update_password",
      store: "password",
      args: z.object({ password: z.string() }),
      idempotent: true,
    }),
  ];
}
