/** The two jobs that are larger than the default limits, and mail for them. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { mailboxOf } from "../../src/mail/database/keys.ts";
import { importMail } from "../../src/mail/import/index.ts";
import { temporaryFolder } from "./folders.ts";
import { answer, type SeenRequest } from "./model-server.ts";
import type { TestService } from "./service.ts";
import { AUTHSERV_ID, mailFrom, USER } from "./service-callers.ts";

export const ACKNOWLEDGE = `const orders = email.search({ query: "order" });
const notes = orders.map((mail) => extract("Acknowledge this order.", mail.body, z.string()));
orders.forEach((mail, index) => email.send_reply({ id: mail.id, body: notes[index] }));
print("Acknowledged " + orders.length + ".");`;

export const TRIAGE = `const mails = email.search({});
const kinds = mails.map((mail) => extract("Which kind is it?", mail.body, z.enum(["even", "odd"])));
mails.forEach((mail, index) => email.label({ id: mail.id, label: kinds[index] }));
print("Labelled " + mails.length + ".");`;

/** About 2 KB each. */
export const orders = (count: number) =>
  Array.from({ length: count }, (_, index) => ({
    id: `m${index}`,
    from: `buyer@shop${index}.example`,
    body: `This is order ${index}. ${"Please send it with the next delivery. ".repeat(50)}`,
  }));

export async function importOrders(service: TestService, tenantId: string, count: number) {
  const path = join(temporaryFolder(), "orders.mbox");
  const messages = orders(count).map(
    ({ from, body }) => `From - Mon Mar  2 10:00:00 2026\n${mailFrom(from, body)}\n\n`,
  );
  writeFileSync(path, messages.join(""));
  await importMail(service.context.storage, mailboxOf(tenantId, USER), { paths: [path], authservId: AUTHSERV_ID });
}

export const orderIn = ({ raw }: SeenRequest) => Number(/order (\d+)/.exec(raw)?.[1]);
export const kindOfOrder = (request: SeenRequest) => answer(orderIn(request) % 2 ? "odd" : "even");
