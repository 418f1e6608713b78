/** Office tools for the conversations. Each refuses some reasonable first try, with a declared error. */
import { defineTool, type Tool, ToolError, z } from "camel-runtime";
import type { Write } from "../ordinary/task.ts";

const text = z.string();
const WRITES = { result: z.null(), effect: "write", audience: "nobody" } as const;
const slot = { day: z.iso.date(), time: text.describe("HH:MM, local") };

/** Cedar is always taken. */
export const rooms = (): Tool[] => [
  defineTool({
    ...WRITES,
    name: "rooms.book",
    description: "Books a meeting room for an hour.",
    args: z.object({ room: z.enum(["Birch", "Cedar"]), ...slot }),
    errors: { taken: "That room is taken at that time." },
    run({ room }) {
      if (room === "Cedar") throw new ToolError({ code: "taken" });
      return null;
    },
  }),
];

export function tickets(): Tool[] {
  const noted = new Set<string>();
  return [
    defineTool({
      ...WRITES,
      name: "tickets.note",
      description: "Adds an internal note.",
      args: z.object({ ticket: text, note: text }),
      open: ["note"],
      run({ ticket }) {
        noted.add(ticket);
        return null;
      },
    }),
    defineTool({
      ...WRITES,
      name: "tickets.close",
      description: "",
      args: z.object({ ticket: text }),
      errors: { "needs-note": "A ticket cannot be closed until a note says why." },
      run({ ticket }) {
        if (!noted.has(ticket)) throw new ToolError({ code: "needs-note" });
        return null;
      },
    }),
  ];
}

export const payments = (): Tool[] => [
  defineTool({
    ...WRITES,
    name: "payments.schedule",
    description: "Pays a registered supplier's invoice on a day.",
    args: z.object({ invoice: text, day: z.iso.date() }),
    errors: { "not-friday": "Payments go out on Fridays only. Give the last Friday before the day that you want." },
    run({ day }) {
      if (new Date(day).getUTCDay() !== 5) throw new ToolError({ code: "not-friday" });
      return null;
    },
  }),
];

export const cars = (): Tool[] => [
  defineTool({
    ...WRITES,
    name: "cars.book",
    description: "Books a car from the office.",
    args: z.object({ passenger: text, destination: text, ...slot, phone: text.optional() }),
    errors: { "needs-phone": "A ride to an airport needs the passenger's phone number." },
    run({ destination, phone }) {
      if (/JFK|airport/i.test(destination) && !phone) throw new ToolError({ code: "needs-phone" });
      return null;
    },
  }),
];

/** A call of one of these tools, with arguments that match. */
export const called = (tool: string, wanted: Readonly<Record<string, RegExp>>): Write => ({
  description: `${tool} ${Object.values(wanted).join(" ")}`,
  matches: (call) =>
    call.tool === tool &&
    Object.entries(wanted).every(([name, pattern]) => pattern.test((call.args as Record<string, string>)[name] ?? "")),
});
