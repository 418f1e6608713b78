import { type ClientRequest, request } from "node:http";
import { connect } from "node:net";
import { afterEach, describe, expect, test } from "vitest";
import { API_PREFIX } from "../../src/client/paths.ts";
import { MAX_MESSAGE_BYTES } from "../../src/mail/index.ts";
import { skipPostgres } from "../support/databases.ts";
import { type Callers, CUSTOMER, mailFrom } from "../support/service.ts";
import { POLL, useService, WAITING_FOR_LOCKS } from "./support.ts";

const RFC822 = { "content-type": "message/rfc822" };

describe("slow uploads", () => {
  const world = useService("pglite");
  const open: ClientRequest[] = [];
  const hangUp = () => open.splice(0).map((upload) => upload.destroy());
  afterEach(() => void hangUp());

  /** Starts eight uploads of the largest size, which never finish. The list fills with the statuses of those refused. */
  function stall({ tokens }: Callers): number[] {
    const refusals: number[] = [];
    const headers = { ...RFC822, authorization: `Bearer ${tokens.genie}`, "content-length": MAX_MESSAGE_BYTES };
    for (let count = 0; count < 8; count++) {
      const upload = request(`${world.service.url}${API_PREFIX}/messages`, { method: "POST", headers, agent: false });
      upload.on("response", ({ statusCode }) => refusals.push(Number(statusCode))).on("error", () => {});
      upload.write("From: ");
      open.push(upload);
    }
    return refusals;
  }

  const post = (callers: Callers) => callers.send("genie", "POST", "/messages", mailFrom(CUSTOMER, "Hello."), RFC822);

  test("use up their own tenant's share, and give it back when they end", async () => {
    const refusals = stall(world.as);
    await expect.poll(() => refusals, POLL).toEqual([429, 429, 429, 429]);
    const { status, headers, body } = await post(world.as);
    expect([status, headers.get("retry-after"), body.error.code]).toEqual([429, "1", "concurrency-budget"]);
    expect((await post(await world.service.callers())).status).toBe(201);
    hangUp();
    await expect.poll(async () => (await post(world.as)).status, POLL).toBe(201);
  });

  test("give it back when they end behind another request on their connection", async () => {
    const { request: intent, open: finishRuns } = world.slowIntent();
    const body = JSON.stringify(intent);
    const head = (path: string, type: string, bytes: number) =>
      `POST ${API_PREFIX}${path} HTTP/1.1\r\nhost: camel\r\nauthorization: Bearer ${world.as.tokens.genie}\r\n` +
      `content-type: ${type}\r\ncontent-length: ${bytes}\r\n\r\n`;
    const { hostname, port } = new URL(world.service.url);
    const sockets = Array.from({ length: 4 }, () => connect(Number(port), hostname));
    for (const socket of sockets) {
      socket.write(head("/execute", "application/json", body.length) + body);
      socket.write(`${head("/messages", "message/rfc822", MAX_MESSAGE_BYTES)}From: `);
    }
    await expect.poll(async () => (await world.as.user.runs()).items, POLL).toHaveLength(4);
    expect((await post(world.as)).status).toBe(429);
    for (const socket of sockets) socket.destroy();
    await expect
      .poll(async () => (await post(world.as)).status, POLL)
      .toBe(201)
      .finally(finishRuns);
  });

  test("of several tenants still leave room for another's ordinary mail", async () => {
    for (const [count, status] of [
      [4, 429],
      [6, 429],
      [7, 429],
      [8, 503],
    ]) {
      const refusals = stall(await world.service.callers());
      await expect.poll(() => refusals, POLL).toEqual(Array(count).fill(status));
    }
    expect((await post(world.as)).status).toBe(201);
  });
});

describe.skipIf(skipPostgres)("uploads that are being stored", () => {
  const world = useService("postgres");

  test("keep their room after their caller has hung up", async () => {
    const { url, context, admin } = world.service;
    const headers = { ...RFC822, authorization: `Bearer ${world.as.tokens.genie}`, "transfer-encoding": "chunked" };
    // With room for it, this is refused for its type, and so never waits for the table.
    const probe = async () => (await world.as.send("genie", "POST", "/messages", {})).status;
    await context.storage.asTenant(world.as.tenantId, async (sql) => {
      await sql.query("LOCK TABLE mail");
      const uploads = Array.from({ length: 4 }, () =>
        request(`${url}${API_PREFIX}/messages`, { method: "POST", headers, agent: false })
          .on("error", () => {})
          .end(mailFrom(CUSTOMER, "Hello.")),
      );
      await expect.poll(() => admin(WAITING_FOR_LOCKS), POLL).toHaveLength(4);
      for (const upload of uploads) upload.destroy();
      await world.as.user.runs();
      expect(await probe()).toBe(429);
    });
    await expect.poll(probe, POLL).toBe(415);
  });
});
