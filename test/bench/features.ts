/**
 * Each feature of the service through HTTP, small and large: `npm run bench -- features [PATTERN]`. The aim is that
 * a large request takes under a second. The baseline is a run that only prints.
 */
import { randomUUID } from "node:crypto";
import { openStorage } from "../../src/storage/index.ts";
import { addCopies } from "../mail/fill-mailbox.ts";
import { eml, file, multipart, pdf } from "../mail/messages.ts";
import { IMAP_PASSWORD, startMailProvider } from "../support/mail-provider.ts";
import { answer } from "../support/model-server.ts";
import { queryOnce } from "../support/postgres-server.ts";
import { startRadicale } from "../support/radicale.ts";
import { type Callers, CUSTOMER, mailFrom, mailWithFile, USER } from "../support/service-callers.ts";
import { completed, median, milliseconds, rounded } from "./measure.ts";
import { fillAuditLog } from "./service-audit.ts";
import { startStand } from "./stand.ts";

const AIM_MS = 1000;
const TOOLS = ["search", "get", "count", "archive", "create_draft", "drafts", "send", "read_attachment"].map(
  (name) => `email.${name}`,
);
const BODY = "Thank you for your order, which is now on its way.\n".repeat(20);

/** A request to time. One that uses something up gets a new one from `before`, which is not timed. */
type Request = (() => Promise<unknown>) | { before(): Promise<() => Promise<unknown>> };

interface Feature {
  readonly unit: string;
  readonly sizes: readonly [small: number, large: number];
  /** Fills a new tenant. */
  prepare(as: Callers, size: number): Promise<Record<string, Request>>;
}

const [provider, radicale] = await Promise.all([startMailProvider(), startRadicale()]);
const stopProviders = () => Promise.all([provider.stop(), radicale.stop()]);
const mailProviders = { plain: { ...provider.mailProviders.plain, caldav: radicale.url } };
const stand = await startStand({
  replies: { planner: "", extractor: answer("A summary") },
  config: `export default ${JSON.stringify({ defaults: { mailProviders } })};`,
}).catch(async (error) => {
  await stopProviders();
  throw error;
});
const storage = await openStorage({ url: stand.url });

const start = ({ researcher }: Callers, program: string, more = {}) =>
  researcher.execute({ user_intent: "Measure.", program, tools_available: TOOLS, ...more });

/** Stops the benchmark unless the run prints this. */
async function run(as: Callers, program: string, expected?: number, more = {}) {
  const reply = await start(as, program, more);
  if (reply.status !== "completed") throw new Error(`${program}: ${reply.blocked_reason ?? reply.error?.message}`);
  const printed = reply.output[0]?.text;
  if (expected !== undefined && printed !== String(expected)) throw new Error(`${program} printed ${printed}.`);
  return reply;
}

const addMails = ({ tenantId }: Callers, count: number) =>
  addCopies(storage, tenantId, USER, mailFrom(CUSTOMER, BODY), count);

const times = (count: number, statement: string) => `for (let i = 0; i < ${count}; i++) ${statement};`;

const FEATURES: Record<string, Feature> = {
  baseline: {
    unit: "lines",
    sizes: [1, 100],
    prepare: async (as, size) => ({ "Print, and call nothing": () => run(as, times(size, "print(i)")) }),
  },
  count: {
    unit: "mails",
    sizes: [1000, 100_000],
    async prepare(as, size) {
      // Storing so many in the ordinary way takes a minute, and these counts use no index of words.
      const [id] = await addMails(as, 1);
      const copied = "tenant_id, owner, thread_id, own, authenticated, unread, lineage, state, content";
      await queryOnce(
        stand.url,
        `INSERT INTO mail (id, received_at, ${copied}) SELECT gen_random_uuid(), received_at - n * interval '1 minute', ${copied}
         FROM mail, generate_series(2, ${size}) n WHERE id = '${id}' ORDER BY random()`,
      );
      await queryOnce(stand.url, "VACUUM ANALYZE mail");
      return {
        "Count the unread, which all are": () => run(as, "print(email.count({ unread: true }));", size),
        "Count all mail": () => run(as, "print(email.count({}));", size),
      };
    },
  },
  turns: {
    unit: "turns",
    sizes: [2, 200],
    async prepare(as, size) {
      await addMails(as, 10);
      const conversation = { conversation_id: randomUUID() };
      for (let turn = 0; turn < size; turn++)
        await run(as, `const found${turn} = email.search({}); printList(found${turn});`, undefined, conversation);
      return {
        "The next turn": () => run(as, "print(found0.length, listed(2).date);", undefined, conversation),
        "List conversations": () => as.user.conversations(),
        "Search runs": () => as.user.runs({ q: "absent" }),
      };
    },
  },
  names: {
    unit: "mails",
    sizes: [2, 200],
    async prepare(as, size) {
      await addMails(as, size);
      const conversation = { conversation_id: randomUUID() };
      return {
        "A turn that keeps a search": () => run(as, "const all = email.search({});", undefined, conversation),
        "A turn that reads it": () => run(as, "print(all.filter((mail) => mail.unread).length);", size, conversation),
      };
    },
  },
  approvals: {
    unit: "calls",
    sizes: [5, 500],
    async prepare(as, size) {
      await addMails(as, size);
      async function propose() {
        const program = "for (const { id } of email.search({})) email.archive({ id });";
        const reply = await start(as, program, { propose: true });
        if (reply.calls.length !== size + 1) throw new Error(`A proposal ended as ${reply.status}.`);
        return reply;
      }
      const { plan_id } = await propose();
      return {
        "List an approval": () => as.user.approvals(),
        "Show its run": () => as.user.run(plan_id),
        "Propose to archive": propose,
        "Approve, and archive": {
          async before() {
            const { approval_id } = await propose();
            return async () => completed(await as.user.decide(approval_id, "approve"));
          },
        },
      };
    },
  },
  audit: {
    unit: "rows",
    sizes: [500, 50_000],
    async prepare({ ciso, tenantId }, size) {
      await fillAuditLog(stand.url, tenantId, size);
      return {
        "Audit rows of a sender's domain": () => ciso.auditLog({ sender_domain: "busy.example" }),
        "Audit rows of a rule and a tool": () => ciso.auditLog({ rule: "P3", tool_name: "email.tool3" }),
        "The overview": () => ciso.overview(),
      };
    },
  },
  drafts: {
    unit: "drafts",
    sizes: [5, 500],
    async prepare(as, size) {
      const save = `email.create_draft({ to: ["${CUSTOMER}"], subject: "Hello", body: ${JSON.stringify(BODY)} })`;
      for (let saved = 0; saved < size; saved += 50) await run(as, times(Math.min(50, size), save));
      return {
        "List drafts": () => run(as, "print(email.drafts({}).length);", size),
        "Save one more": () => run(as, `${save};`),
      };
    },
  },
  attachments: {
    unit: "KB",
    sizes: [10, 10_000],
    async prepare(as, size) {
      const rows = `${"a,1234567,".repeat(9)}b,123456\r\n`.repeat(size * 10);
      const { email_id } = await as.user.addMessage(mailWithFile("Payroll", "Attached.").replace("a,1", rows));
      const wanted = `{ id: "${email_id}", type: "csv" }`;
      return {
        "Read an attachment": () => run(as, `print(email.read_attachment(${wanted}).length > 0);`),
        "Send it with a mail": () =>
          run(as, `email.send({ to: ["${USER}"], subject: "It", body: "", attach: ${wanted} });`),
      };
    },
  },
  documents: {
    unit: "PDFs",
    sizes: [1, 5],
    async prepare(as, size) {
      const content = multipart(
        "mixed",
        file("application/pdf", "invoice.pdf", pdf("BT /F 12 Tf 50 700 Td (Pay 40 euros) Tj ET")),
      );
      await addCopies(storage, as.tenantId, USER, eml({ content }), size);
      const texts = "email.search({}).map(({ id }) => email.read_attachment({ id }))";
      return {
        "Read each mail's PDF": () => run(as, `print(${texts}.filter((text) => text.includes("40")).length);`, size),
      };
    },
  },
  calendar: {
    unit: "events",
    sizes: [3, 300],
    async prepare(as, size) {
      const events = Array.from({ length: size }, (_, n) => {
        const at = new Date(Date.UTC(2030, 0, 1 + n, 10)).toISOString().replace(/[-:]|\.000/g, "");
        return `BEGIN:VEVENT\nUID:${n}\nDTSTAMP:${at}\nDTSTART:${at}\nDURATION:PT1H\nSUMMARY:Meeting ${n}\nEND:VEVENT\n`;
      });
      const calendar = await radicale.addUser(as.address, IMAP_PASSWORD);
      await calendar.request(
        "PUT",
        "calendar/",
        `BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:-\n${events.join("")}END:VCALENDAR\n`,
      );
      await as.user.connectAccount({ provider: "plain", password: IMAP_PASSWORD });
      const program = 'print(calendar.list({ since: "2030-01-01", before: "2031-01-01" }).length);';
      return { "List events, on Radicale": () => run(as, program, size, { tools_available: ["calendar.list"] }) };
    },
  },
  events: {
    unit: "waiting runs",
    sizes: [5, 500],
    async prepare(as, size) {
      const wait = 'email.wait({ from: "shop.example", seconds: 3600 });';
      for (let n = 0; n < size; n++) await start(as, wait, { tools_available: ["email.wait"] });
      const leaving = () => AbortSignal.timeout(10 * AIM_MS);
      async function openStream() {
        const stream = as.user.events({ signal: leaving() });
        while ((await stream.next()).value.type !== "ready");
        return stream;
      }
      return {
        "Open an event stream": async () => (await openStream()).return(undefined),
        "Hear of a run's end": {
          async before() {
            const stream = await openStream();
            return async () => {
              await run(as, "print(1);");
              for await (const event of stream) if (event.type === "run" && event.status === "completed") return;
            };
          },
        },
      };
    },
  },
};

/** Of three requests, after one that is not counted. */
async function costOf(request: Request) {
  const spentMs = () => stand.replicaMs() + stand.databaseMs();
  const [walls, processors] = [[], []];
  for (let round = 0; round < 4; round++) {
    const send = "before" in request ? await request.before() : request;
    const before = spentMs();
    walls.push(await milliseconds(send));
    processors.push(spentMs() - before);
  }
  return { ms: rounded(median(walls.slice(1))), processor: median(processors.slice(1)) };
}

const table: Record<string, object> = {};
try {
  for (const [name, { unit, sizes, prepare }] of Object.entries(FEATURES)) {
    if (!new RegExp(process.argv[2] ?? "").test(name)) continue;
    for (const size of sizes) {
      // The calendar server knows its users by their address alone.
      const as = await stand.newTenant(name === "calendar" ? `with${size}@acme.example` : USER);
      for (const [title, request] of Object.entries(await prepare(as, size))) {
        const { ms, processor } = await costOf(request);
        const large = { "large ms": ms, "its processor ms": processor, [`under ${AIM_MS} ms`]: ms < AIM_MS };
        table[title] = table[title]
          ? { ...table[title], ...large }
          : { sizes: `${sizes.join(", ")} ${unit}`, "small ms": ms };
      }
    }
  }
} finally {
  console.table(table);
  await storage.close();
  await stand.stop();
  await stopProviders();
}
