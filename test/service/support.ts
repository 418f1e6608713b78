import { afterAll, beforeAll, beforeEach } from "vitest";
import type { EngineName } from "../support/databases.ts";
import { answer, plan } from "../support/model-server.ts";
import {
  type Callers,
  CUSTOMER,
  mailFrom,
  startTestService,
  type TestService,
  type TestServiceOptions,
} from "../support/service.ts";

export const PLANS = {
  thank: `const mail = email.current();
const body = extract("Write a short thank-you.", mail.body, z.string());
email.send_reply({ id: mail.id, body });
print("Replied.");`,
  /** Blocked by P3 when the extractor names a stranger, which the user may approve. */
  replyWhereAsked: `const mail = email.current();
email.mark_read({ id: mail.id });
const to = extract("Where should the reply go?", mail.body, z.string());
email.send_reply({ id: mail.id, to: [to], body: "Thank you." });
print("Replied.");`,
  /** Blocked by P2, which nobody may approve. */
  quoteRaw: `const mail = email.current();
email.send_reply({ id: mail.id, body: mail.body });`,
  /** Safe, with notes of what it releases. */
  tellColleague: `const body = extract("Summarise.", email.current().body, z.string());
email.send({ to: ["bo@acme.example"], subject: "A customer wrote", body });`,
  summarise: `print(extract("Summarise.", email.current().body, z.string()));`,
};

export const STRANGER = "attacker@evil.example";
export const TOOLS = ["email.send_reply", "email.send", "email.mark_read", "crm.update_contact", "crm.find_contacts"];
export const POLL = { timeout: 30_000, interval: 50 };
export const WAITING_FOR_LOCKS =
  "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";

/** One service for a suite, and for each test a new tenant whose user has one mail. */
export function useService(engine: EngineName, options?: TestServiceOptions) {
  const world = {
    service: undefined as unknown as TestService,
    as: undefined as unknown as Callers,
    emailId: "",
    /** Scripts the models, and gives the request that Genie would send. */
    intent(source: string, extracted: unknown = "Thanks!", more: object = {}) {
      world.service.models.script({ planner: [plan(source)], extractor: [answer(extracted)] });
      return { user_intent: `Intent ${crypto.randomUUID()}`, email_id: world.emailId, tools_available: TOOLS, ...more };
    },
    /** The same for a reply whose extraction waits for `open`. */
    slowIntent() {
      const { open, opened } = gate();
      const request = world.intent(PLANS.thank);
      world.service.models.script({
        planner: [plan(PLANS.thank)],
        extractor: () => opened.then(() => answer("Thanks!")),
      });
      return { request, open };
    },
    async receive(body: string, from = CUSTOMER) {
      world.emailId = (await world.as.genie.addMessage(mailFrom(from, body))).email_id;
    },
    async enter(tenantId?: string) {
      world.as = await world.service.callers(tenantId);
      await world.receive("The parcel came today.");
    },
    sent: () => world.service.outbox(world.as.tenantId),
    /** Makes the tenant's runs and their values a day older. */
    async ageByADay() {
      for (const table of ["camel_runs", "camel_variables", "camel_turn_values", "camel_plans"]) {
        const older = `UPDATE ${table} SET expires_at = expires_at - interval '24 hours' WHERE tenant_id = $1`;
        await world.service.admin(older, [world.as.tenantId]);
      }
    },
  };
  beforeAll(async () => {
    world.service = await startTestService(engine, options);
  });
  beforeEach(() => world.enter());
  afterAll(() => world.service.stop());
  return world;
}

/** Holds whoever awaits `opened` until `open` is called. */
export function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}
