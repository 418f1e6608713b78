import { chmod, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { PgBouncer } from "./pgbouncer.ts";
import { hasPostgres, PostgresServer } from "./postgres-server.ts";

declare module "vitest" {
  interface ProvidedContext {
    scratchFolder: string;
  }
}

/** Makes the run's scratch folder. The first test that needs the shared PostgreSQL server starts it there. */
export default async function setup(project: TestProject) {
  const folder = await mkdtemp(join(tmpdir(), "camel-test-"));
  await chmod(folder, 0o711);
  project.provide("scratchFolder", folder);
  if (!hasPostgres) console.warn("PostgreSQL is not installed: its tests are skipped, or fail when CI=true.");
  return async () => {
    const shared = new PostgresServer(join(folder, "shared"));
    await new PgBouncer(shared).stop();
    await shared.stop();
    await rm(folder, { recursive: true, force: true });
  };
}
