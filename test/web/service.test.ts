/** `web.get` through the service, against sites that the test starts. */
import { randomUUID } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { webPack } from "../../src/index.ts";
import { ENGINES } from "../support/databases.ts";
import { startTestService } from "../support/service.ts";
import { sends, site } from "./sites.ts";

test("a tenant that has the pack reads a page, past a redirect that its user approves, and no other tenant can", async () => {
  const there = await site({ "/": sends("<p>Open today.") });
  const here = await site({ "/": sends("", { location: there.origin }, 302) });
  const [browsing, plain] = [randomUUID(), randomUUID()];
  const tenants = { [browsing]: { tools: [webPack({ allowPrivate: [here.origin, there.origin] })] }, [plain]: {} };
  const service = await startTestService(ENGINES.at(-1), { config: { tenants } });
  onTestFinished(() => service.stop());
  const request = { program: `print(web.get({ url: "${here.origin}" }).text);`, tools_available: ["web.get"] };

  for (const other of [plain, randomUUID()]) {
    const { researcher } = await service.callers(other);
    await expect(researcher.execute(request)).rejects.toMatchObject({ status: 400, field: "tools_available.0" });
  }

  const { researcher, user } = await service.callers(browsing);
  const { approval_id } = await researcher.execute(request);
  expect(there.seen.connections).toBe(0);
  expect(await user.decide(approval_id, "approve")).toMatchObject({
    status: "completed",
    output: [{ text: "Open today.", trusted: false }],
  });
  expect([here.seen.requests.length, there.seen.requests.length]).toEqual([1, 1]);
}, 60_000);
