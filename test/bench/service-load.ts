/** POST /execute with the sample request, against replicas in their own processes. */
import { readFileSync } from "node:fs";
import { API_PREFIX } from "../../src/client/paths.ts";
import type { Replica } from "../support/processes.ts";
import { type Callers, CUSTOMER, mailFrom } from "../support/service-callers.ts";
import { poster } from "./service-wire.ts";

export const SAMPLE_PLAN = `const mail = email.current();
const body = extract("Write a short reply that thanks the customer.", mail.body, z.string());
email.send_reply({ id: mail.id, body });
print("Replied.");`;

/** Gives a function that sends one request, for each tenant and to each replica in turn, and resolves to its status. */
export async function sampleSender(tenants: readonly Callers[], replicas: readonly Replica[]) {
  const tools_available = ["email.send_reply", "crm.update_contact"];
  const posters: (() => Promise<number>)[] = [];
  for (const { genie, tokens } of tenants) {
    const { email_id } = await genie.addMessage(mailFrom(CUSTOMER, "The parcel came today. Thank you!"));
    const body = { user_intent: "Reply to this email thanking the customer.", email_id, tools_available };
    posters.push(...replicas.map(({ url }) => poster(`${url}${API_PREFIX}/execute`, tokens.genie, body)));
  }
  let turn = 0;
  return () => posters[turn++ % posters.length]();
}

/** Keeps `clients` busy for some seconds or some number of operations. The figures are by result. */
export async function load(
  clients: number,
  until: { seconds?: number; count?: number },
  operation: () => Promise<unknown>,
) {
  const { seconds = Infinity, count = Infinity } = until;
  const times = new Map<string, number[]>();
  const start = performance.now();
  let started = 0;
  async function client() {
    while (started++ < count && performance.now() - start < seconds * 1000) {
      const sent = performance.now();
      const result = String(await operation());
      if (!times.has(result)) times.set(result, []);
      times.get(result)?.push(performance.now() - sent);
    }
  }
  await Promise.all(Array.from({ length: clients }, client));
  const elapsed = (performance.now() - start) / 1000;
  return [...times].map(([result, all]) => {
    const at = (share: number) => Number(all.sort((a, b) => a - b)[Math.floor(share * (all.length - 1))].toFixed(1));
    return { result, count: all.length, perSecond: Math.round(all.length / elapsed), p50: at(0.5), p99: at(0.99) };
  });
}

export function residentMegabytes({ child }: Replica) {
  return Math.round(Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1]) / 1024);
}
