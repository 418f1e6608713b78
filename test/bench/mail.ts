/**
 * Import and search on a durable PostgreSQL, over generated mail: `npm run bench -- mail [mails] [pglite]`.
 * Words follow Zipf's law over a vocabulary of 50,000. Mail is plain, alternative or HTML, and one in 20 has a file.
 */
import { randomUUID } from "node:crypto";
import { appendFileSync, chmodSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { simpleParser } from "mailparser";
import { mailboxOf } from "../../src/mail/database/keys.ts";
import { importMail } from "../../src/mail/import/index.ts";
import { splitMbox } from "../../src/mail/import/mbox.ts";
import { DatabaseStore } from "../../src/mail/index.ts";
import type { MailFilter } from "../../src/packs/mail/store.ts";
import { openStorage } from "../../src/storage/index.ts";
import { eml, file, multipart, typed } from "../mail/messages.ts";
import { PostgresServer } from "../support/postgres-server.ts";

const [count = "100000", engine = "postgres"] = process.argv.slice(2);
const user = { address: "ada@home.example", name: "Ada", timeZone: "UTC" };

let seed = 1;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}
const wordOfRank = (rank: number) => `w${(rank * 7919).toString(36)}`;
const words = (length: number) => Array.from({ length }, () => wordOfRank(Math.floor(50_000 ** random()))).join(" ");

function message(n: number) {
  const lines = Array.from({ length: 3 + Math.floor(random() * 30) }, () => words(10));
  if (n % 100 === 0) lines.push(n % 1000 === 0 ? "東京都で会議 résumé" : "京都で会議");
  const plain = typed("text/plain; charset=utf-8", lines.join("\r\n"));
  const markup = lines.map((line) => `<p style="margin:0;color:#222">${line}</p>`).join("\r\n");
  const html = typed("text/html; charset=utf-8", `<html><body>${markup}</body></html>`);
  const text = n % 10 < 4 ? plain : n % 10 < 9 ? multipart("alternative", plain, html) : html;
  return eml({
    Received: `by mx.home.example; ${new Date(1.6e12 + n * 1e6).toUTCString()}`,
    From: `Person <p${n % 997}@d${(n % 997) % 50}.example>`,
    Subject: words(5),
    "Message-ID": `<${n}@far.example>`,
    References: n % 3 === 0 ? undefined : `<${n - (n % 3)}@far.example>`,
    content: n % 20 === 0 ? multipart("mixed", text, file("image/png", "a.png", words(4000))) : text,
  });
}

async function seconds(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

const searches: MailFilter[] = [
  { limit: 50 },
  { unread: true, limit: 50, offset: 1000 },
  { query: wordOfRank(1), limit: 50 },
  { query: wordOfRank(1), limit: 50, offset: 2000 },
  { query: wordOfRank(50), limit: 500 },
  { query: wordOfRank(500), limit: 50 },
  { query: wordOfRank(300), limit: 50 },
  { query: wordOfRank(1000), limit: 50 },
  { query: wordOfRank(20_000) },
  { query: `${wordOfRank(1)} ${wordOfRank(2)} ${wordOfRank(20_000)}` },
  { query: `${wordOfRank(100)} ${wordOfRank(101)}`, limit: 50 },
  { query: "absent" },
  { query: "resume" },
  { query: "東京都" },
  { from: "p7@d7.example" },
  { from: "d7.example", limit: 50 },
  { to: user.address, query: wordOfRank(1), since: "2021-01-01T00:00:00Z", before: "2021-01-03T00:00:00Z" },
  { label: "absent" },
];

const folder = mkdtempSync(join(tmpdir(), "camel-bench-"));
chmodSync(folder, 0o755);
const server = engine === "pglite" ? undefined : await new PostgresServer(join(folder, "pg")).create({ durable: true });
const storage = await openStorage(server ? { url: await server.url() } : { folder: join(folder, "embedded") });
try {
  const path = join(folder, "all.mbox");
  for (let n = 0; n < Number(count); n++) appendFileSync(path, `From - Mon Mar  2 10:00:00 2026\n${message(n)}\n\n`);
  const alone = await seconds(async () => {
    for await (const { bytes } of splitMbox(path)) await simpleParser(bytes as Buffer);
  });
  const tenant = randomUUID();
  const imported = await seconds(() => importMail(storage, mailboxOf(tenant, user.address), { paths: [path] }));
  const rate = (time: number) => `${Math.round(Number(count) / time)} mails/s`;
  console.log(`${count} mails, ${Math.round(statSync(path).size / 1e6)} MB, on ${engine}`);
  console.log(
    `import ${rate(imported)}, mailparser alone ${rate(alone)}: ${(alone / imported).toFixed(2)} of its rate`,
  );
  const store = new DatabaseStore(storage, tenant, user);
  for (const filter of searches) {
    const found = (await store.searchMail(filter)).length;
    const times = [];
    for (let run = 0; run < 9; run++) times.push(1000 * (await seconds(() => store.searchMail(filter))));
    const median = times.sort((a, b) => a - b)[4]?.toFixed(1);
    console.log(`search ${median?.padStart(6)} ms ${String(found).padStart(5)} found  ${JSON.stringify(filter)}`);
  }
} finally {
  await storage.close();
  await server?.stop();
  rmSync(folder, { recursive: true, force: true });
}
