import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { conversationWith, receiveRanked, SECOND, TURNS } from "../service/chat-support.ts";
import { gate, POLL } from "../service/support.ts";
import { skipPostgres } from "../support/databases.ts";
import { answer } from "../support/model-server.ts";
import { AUTHSERV_ID } from "../support/service-callers.ts";
import { type Cluster, startCluster } from "./cluster.ts";

const STAGES = [
  'const subject = "Stage one";\nemail.send({ to: ["bo@acme.example"], subject, body: "Hello." });\nreplan({});',
  'const mail = listed(2);\nconst draft = extract("Shorten this.", draft, z.string());\nprint(subject, draft);',
];

describe.skipIf(skipPostgres)("a conversation whose replica dies", () => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await startCluster();
  }, 60_000);
  afterAll(() => cluster.stop());

  test.each(["SIGKILL", "SIGTERM"] as const)(
    "by %s in a later stage of a turn goes on elsewhere",
    async (signal) => {
      const settings = { CAMEL_AUTHSERV_ID: AUTHSERV_ID, CAMEL_SHUTDOWN_SECONDS: "0" };
      let replica = await cluster.replica(settings);
      const as = await cluster.callers(() => replica.url, crypto.randomUUID());
      await receiveRanked(as);
      const turn = conversationWith(cluster.models);
      for (const source of [TURNS.list, TURNS.draft]) await as.genie.execute(turn(source));

      const { open, opened } = gate();
      const staged = turn(STAGES, {}, () => opened.then(() => answer("Short.")));
      const { plan_id } = await as.genie.execute(staged, { respondAsync: true });
      await expect.poll(() => cluster.models.requestsTo("extractor"), POLL).toHaveLength(1);
      await expect.poll(async () => (await as.user.run(plan_id)).plans, POLL).toHaveLength(2);
      await replica.kill(signal);
      replica = await cluster.replica(settings);
      await expect(as.genie.execute(staged)).rejects.toMatchObject({ status: 409 });
      open();
      expect(await as.user.waitForRun(plan_id)).toMatchObject({
        status: "completed",
        output: [{ text: "Stage one Short." }],
      });
      expect(cluster.models.requestsTo("planner")).toHaveLength(2);

      expect((await as.genie.execute(turn(TURNS.send))).status).toBe("completed");
      const sent = await cluster.query("SELECT message FROM outbox WHERE tenant_id = $1 ORDER BY created_at", [
        as.tenantId,
      ]);
      expect(sent.map(({ message }) => JSON.parse(message))).toMatchObject([
        { subject: "Stage one" },
        { to: [SECOND], body: "Short." },
      ]);
      await replica.kill();
    },
    90_000,
  );
});
