/** The work of `camel audit verify`. */
import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { z } from "zod";
import { Id, Instant } from "../../client/schemas/common.ts";
import { readSettings } from "../../config/environment.ts";
import { parseSettings } from "../../config/schema.ts";
import {
  type Problem,
  tenantsWithAuditTrail,
  type Verification,
  verifyChain,
} from "../../service/audit/chain/verify.ts";
import { readAuditKeys } from "../../service/audit/keys.ts";
import { Keyring } from "../../service/keys/keyring.ts";
import { EXIT, UsageError } from "../exit.ts";
import { onExistingDatabase } from "./administer.ts";

const verifyFlags = z.object({
  tenant: Id.optional(),
  checkpoint: z.string().optional(),
  prunedBefore: Instant.optional(),
  json: z.boolean().optional(),
});

const Checkpoints = z.record(Id, z.object({ position: z.int(), link: z.hex() }));
type Checkpoints = z.output<typeof Checkpoints>;

async function readCheckpoints(file: string | undefined): Promise<Checkpoints> {
  if (file === undefined || !existsSync(file)) return {};
  const text = await readFile(file, "utf8");
  try {
    return Checkpoints.parse(JSON.parse(text));
  } catch {
    throw new UsageError(`${file} is not a checkpoint that this command wrote.`);
  }
}

/** Moved into place whole, so that a crash cannot lose the old one. */
async function writeCheckpoints(file: string, checkpoints: Checkpoints): Promise<void> {
  await writeFile(`${file}.new`, `${JSON.stringify(checkpoints, null, 2)}\n`, { flush: true });
  await rename(`${file}.new`, file);
}

function describe({ kind, id, table, at }: Problem): string {
  const row = `Row ${id}${table ? ` of ${table}` : ""}`;
  const sentences: Record<Problem["kind"], string> = {
    changed: `${row} was changed after it was sealed at ${at}.`,
    removed: `${row} was removed ${at ? `after it was sealed at ${at}` : "before it was sealed"}.`,
    inserted: `${row}, dated ${at}, was inserted: the service has no record of writing it.`,
    misindexed: `${row} is intact, but its entries in the search index were changed.`,
    "seal-altered": `The seal of ${at}, which begins at row ${id}, was altered. Rows may be missing from it.`,
    "seals-removed": `Seals were removed ${id ? `after row ${id}, sealed at ${at}` : "from the start of the chain"}.`,
    "rolled-back": "The chain no longer holds the checkpoint: its end was cut off, or a backup was restored.",
  };
  return sentences[kind];
}

function report(tenant: string, { intact, waiting, problems, problemCount }: Verification): string {
  const counts = `${intact} rows intact${waiting > 0 ? `, ${waiting} not sealed yet` : ""}`;
  const unlisted = problemCount > problems.length ? [`And ${problemCount - problems.length} more.`] : [];
  const heading = `${tenant}: ${problemCount > 0 ? "TAMPERED, " : ""}${counts}.`;
  return [heading, ...problems.map(describe), ...unlisted].join("\n  ");
}

export async function verifyAudit(flags: unknown): Promise<void> {
  const { tenant, checkpoint: file, json, ...rest } = parseSettings(verifyFlags, flags, "the flags");
  const prunedBefore = rest.prunedBefore === undefined ? undefined : new Date(rest.prunedBefore);
  const kept = await readCheckpoints(file);
  const { chainBegan, tenants } = await onExistingDatabase(async (storage) => {
    const keys = await readAuditKeys(storage, await Keyring.from(readSettings(process.env)));
    if (!keys)
      throw new Error("This database has no audit key. Either no service has started on it, or the key was removed.");
    const known = [...new Set([...(await tenantsWithAuditTrail(storage)), ...Object.keys(kept)])].sort();
    if (tenant !== undefined && !known.includes(tenant))
      throw new UsageError(`The tenant ${tenant} has no audit trail.`);
    const tenants: Record<string, Verification> = {};
    for (const id of tenant === undefined ? known : [tenant])
      tenants[id] = await verifyChain(storage, id, keys.of(id), { checkpoint: kept[id], prunedBefore });
    return { chainBegan: keys.madeAt, tenants };
  });

  const results = Object.entries(tenants);
  const ok = results.every(([, { problemCount }]) => problemCount === 0);
  if (file !== undefined && ok)
    await writeCheckpoints(file, {
      ...kept,
      ...Object.fromEntries(results.map(([id, each]) => [id, each.checkpoint])),
    });
  const isAnchored = results.every(([id]) => id in kept);
  const lines = [
    ...results.map(([id, verification]) => report(id, verification)),
    `The chain began at ${chainBegan}. Older rows were sealed as they were then.`,
    ...(isAnchored
      ? []
      : ["With no earlier --checkpoint, rows that were cut off the end with their seals do not show."]),
  ];
  console.log(json ? JSON.stringify({ ok, chainBegan, tenants }) : lines.join("\n"));
  if (!ok) process.exitCode = EXIT.failed;
}
