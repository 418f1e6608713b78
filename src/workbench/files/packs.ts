import type { Pack } from "../../tools/pack.ts";

/** What `--config` adds to a scenario: the file's own `tools` and `packs`. They are the real ones, and really run. */
export async function loadPacks(path: string | undefined): Promise<Pack[]> {
  if (path === undefined) return [];
  const { loadConfig } = await import("../../config/index.ts");
  return [{ name: path, tools: (await loadConfig(path)).tools }];
}
