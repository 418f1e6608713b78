import { createHash } from "node:crypto";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createJiti } from "jiti";
import { messageOf } from "../util/message-of.ts";
import { UsageError } from "../util/usage-error.ts";

/**
 * Imports a TypeScript or JavaScript file from anywhere on disk. It gets this process's own `camel-runtime` and `zod`,
 * whether or not they are installed beside it: a second copy would have other classes than the ones we test for.
 */
export async function importModule(path: string): Promise<Record<string, unknown>> {
  const file = resolve(path);
  if (!existsSync(file)) throw new UsageError(`${path} does not exist.`);
  const [runtime, policy, zod] = await Promise.all([
    import("../index.ts"),
    import("../../policies/index.ts"),
    import("zod"),
  ]);
  const jiti = createJiti(import.meta.url, {
    // Its cache is in a folder that every user of the machine can write to, and this code decides what is allowed.
    fsCache: false,
    moduleCache: false,
    interopDefault: false,
    virtualModules: { "camel-runtime": runtime, "camel-runtime/policy": policy, zod },
  });
  try {
    return await jiti.import(file);
  } catch (error) {
    throw new UsageError(`${path} failed to load: ${messageOf(error)}`, { cause: error });
  }
}

const QUOTED_PATH = /["'`](\.{0,2}\/[^"'`\n]*|\.\.?)["'`]/g;
const MODULE_FILE = /\.([cm]?[jt]sx?|json)$/;

/**
 * Changes whenever the text of a module does, or that of one which it names by path, however indirectly. A rule's own
 * source is not enough: it does not show the constants that the rule has captured.
 */
export function digestOfModule(path: string): string {
  const resolver = createJiti(import.meta.url, { fsCache: false });
  const hash = createHash("sha256");
  const files = new Set([realpathSync(path)]);
  for (const file of files) {
    const text = readFileSync(file, "utf8");
    hash.update(text).update("\0");
    for (const [, specifier = ""] of text.matchAll(QUOTED_PATH)) {
      const found = resolver.esmResolve(specifier, { parentURL: pathToFileURL(file), try: true });
      if (found && MODULE_FILE.test(found)) files.add(realpathSync(fileURLToPath(found)));
    }
  }
  return hash.digest("hex").slice(0, 12);
}
