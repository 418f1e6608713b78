import { ToolError } from "../tools/tool.ts";
import { LIGHT_BYTES, runInSubprocess } from "./heavy/subprocess.ts";
import { attachmentText, PACKED_TYPES } from "./parse/attachment-text.ts";
import type { AttachedFile } from "./parse/content.ts";

const LIMITS = { maxSeconds: 30, maxBytes: 1024 * 2 ** 20 };

/** An attachment as text, or a `ToolError` that says why it has none. */
export function readAttachedFile(file: AttachedFile): Promise<string> {
  const heavy = PACKED_TYPES.has(file.contentType) || file.content.length > LIGHT_BYTES;
  if (!heavy) return attachmentText(file);
  return runInSubprocess({ job: "attachmentText", inputs: [file], ...LIMITS }, (message) => new ToolError(message));
}
