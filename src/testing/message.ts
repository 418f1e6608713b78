import type { ParseOptions } from "../mail/parse/index.ts";
import type { ScenarioMail } from "../packs/memory-store.ts";
import { ToolError } from "../tools/tool.ts";

function noText(error: unknown): undefined {
  if (!(error instanceof ToolError)) throw error;
}

/**
 * A message as it came over the wire, read by the parser that import uses.
 *
 * @example
 * const mail = await parseScenarioMail(readFileSync("forged.eml"), { authservId: "gmail" });
 */
export async function parseScenarioMail(source: string | Uint8Array, options?: ParseOptions): Promise<ScenarioMail> {
  // The parser is slow to load, and most scenarios have no use for it.
  const { parseMail } = await import("../mail/parse/index.ts");
  const { readAttachedFile } = await import("../mail/attachments.ts");
  const { email, files } = await parseMail(Buffer.from(source), options);
  const texts = await Promise.all(files.map((file) => readAttachedFile(file).catch(noText)));
  return {
    ...email,
    attachments: email.attachments.map((attachment, index) => ({ ...attachment, text: texts[index] })),
  };
}
