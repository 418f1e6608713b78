// A pack for a made-up ticket system. It has no rule of its own: its declarations are all that the policy needs.
import { author, definePack, defineTool, envelope, labelsOf, type Pack, record, trusted, z } from "camel-runtime";

const Ticket = record("ticket", {
  id: trusted(z.string()),
  from: author(z.email(), { authenticated: true }),
  state: envelope(z.enum(["open", "closed"])),
  text: z.string(),
});

export interface Helpdesk {
  readonly tickets: z.output<typeof Ticket>[];
  send(to: readonly string[], text: string): void;
  close(id: string): void;
}

export function ticketPack(desk: Helpdesk): Pack {
  const pointAt = (id: string, repliedTo = false) => {
    const ticket = desk.tickets.find((each) => each.id === id);
    if (!ticket) return { problem: "There is no such ticket." };
    const recipients = repliedTo ? [{ field: "to", address: ticket.from, isDefault: true }] : [];
    return { recipients, refers: [{ field: "id", labels: labelsOf(Ticket, ticket), repliedTo }] };
  };
  const write = { result: z.void(), open: "all", labels: { trusted: true } } as const;

  const list = defineTool({
    name: "tickets.list",
    description: "The open tickets.",
    args: z.object({}),
    result: z.array(Ticket),
    effect: "read",
    audience: "nobody",
    lookup: true,
    run: () => desk.tickets.filter(({ state }) => state === "open"),
  });
  const reply = defineTool({
    ...write,
    name: "tickets.reply",
    description: "Goes to the ticket's writer, and to anyone in to.",
    args: z.object({ id: z.string(), text: z.string(), to: z.array(z.string()).optional() }),
    audience: { fields: ["to"] },
    resolve: ({ id }) => pointAt(id, true),
    run: ({ text }, { recipients }) => desk.send(recipients.to ?? [], text),
  });
  const close = defineTool({
    ...write,
    name: "tickets.close",
    description: "",
    args: z.object({ id: z.string() }),
    audience: "nobody",
    organises: true,
    resolve: ({ id }) => pointAt(id),
    run: ({ id }) => desk.close(id),
  });
  return definePack({ name: "tickets", tools: [list, reply, close], habits: ["Answer each ticket by itself."] });
}
