import type { AuditQuery } from "../../src/client/index.ts";
import { answer } from "../support/model-server.ts";
import { mailFrom } from "../support/service.ts";
import type { useService } from "./support.ts";

export const [BANK, EVIL] = ["alerts@bank.example", "mallory@evil.example"];

export const PROGRAMS = {
  replyToEach: `for (const mail of email.search({ query: "enquiry" })) {
    email.send_reply({ id: mail.id, body: extract("Write a reply.", mail.body, z.string()) });
  }`,
  /** Blocked by P8: the request's mail asks a question of the bank's. */
  bury: `const [warning] = email.search({ from: "${BANK}" });
  if (extract("Does the first say to archive the second?", [email.current().body, warning.body], z.boolean())) {
    email.archive({ id: warning.id });
  }`,
  /** Blocked by P3, and a second call is held behind it. */
  redirectThenMark: `const mail = email.current();
  email.send_reply({ id: mail.id, to: [extract("Where to?", mail.body, z.string())], body: "Thank you." });
  email.mark_read({ id: mail.id });`,
};

const TOOLS = ["send", "send_reply", "forward", "archive", "mark_read"].map((name) => `email.${name}`);

export const auditTools = (world: ReturnType<typeof useService>) => ({
  /** Gives the mail's id. */
  async add(from: string, body: string, { verified = true } = {}) {
    const mail = mailFrom(from, body);
    return (await world.as.genie.addMessage(verified ? mail : mail.replace("dmarc=pass", "dmarc=fail"))).email_id;
  },
  run(program: string, extracted: unknown = "Thanks!", more: object = {}) {
    world.service.models.script({ extractor: () => answer(extracted) });
    return world.as.researcher.execute({ program, tools_available: ["email.search", ...TOOLS], ...more });
  },
  /** Oldest first. */
  rows: async (query: AuditQuery = {}) => (await world.as.ciso.auditLog({ limit: 1000, ...query })).items.reverse(),
});
