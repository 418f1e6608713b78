import { randomBytes, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { link, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Settings } from "../../config/environment.ts";
import { UsageError } from "../../util/usage-error.ts";

/** Linked into place whole, so that `camel serve` and `camel token` agree even when they start together. */
async function embeddedSecret(folder: string): Promise<string> {
  const file = join(folder, "secret");
  if (!existsSync(file)) {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const draft = `${file}.${randomUUID()}`;
    await writeFile(draft, randomBytes(32).toString("hex"), { mode: 0o600, flush: true });
    try {
      await link(draft, file);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    } finally {
      await rm(draft);
    }
  }
  const secret = (await readFile(file, "utf8")).trim();
  if (secret.length < 16) throw new UsageError(`${file} is damaged. Restore it, or set CAMEL_SECRET.`);
  return secret;
}

/** The secret that signs and encrypts, and then the one, if any, that is only accepted. */
export async function readSecrets(settings: Settings): Promise<[string, ...string[]]> {
  const current = settings.CAMEL_SECRET ?? (await embeddedSecret(settings.CAMEL_DATA_DIR));
  return settings.CAMEL_SECRET_FALLBACK ? [current, settings.CAMEL_SECRET_FALLBACK] : [current];
}
