import pg from "pg";
import { expect, test } from "vitest";
import { sendList } from "../../src/storage/statement-list.ts";
import { sharedPostgres, skipPostgres } from "../support/databases.ts";

test.skipIf(skipPostgres)("a list that gets no answer in time fails, and so does its connection", async () => {
  const pool = new pg.Pool({ connectionString: await (await sharedPostgres()).url(), pipeline: true });
  const client = await pool.connect();
  client.on("error", () => {});
  await expect(sendList(client, [{ text: "SELECT pg_sleep(5)", parameters: [] }], 20)).rejects.toThrow("in time");
  await expect(client.query("SELECT")).rejects.toThrow();
  client.release(true);
  await pool.end();
});
