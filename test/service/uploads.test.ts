import { type ClientRequest, request } from "node:http";
import { afterEach, describe, expect, test } from "vitest";
import { API_PREFIX } from "../../src/client/paths.ts";
import { MAX_MESSAGE_BYTES } from "../../src/mail/index.ts";
import { type Callers, CUSTOMER, mailFrom } from "../support/service.ts";
import { POLL, useService } from "./support.ts";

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
