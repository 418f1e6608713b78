/** Parsed mail as the data of a `MemoryStore`, for running a plan over files with no database. */

import type { StoredMail } from "../packs/mail/store.ts";
import type { MemoryData } from "../packs/memory-store.ts";
import { ToolError } from "../tools/tool.ts";
import { readAttachedFile } from "./attachments.ts";
import { uuidFrom } from "./ids.ts";
import type { ParsedMail } from "./parse/index.ts";
import { lineageOf, Threads } from "./threads.ts";

/** The mails keep their order, less duplicates. A message has the same id every time. */
export function inMemory(parsed: readonly ParsedMail[]): Required<Pick<MemoryData, "mails" | "attachmentText">> {
  const byId = new Map(parsed.map((mail) => [uuidFrom(mail.digest), mail]));
  const threads = new Threads();
  for (const [id, mail] of byId) threads.add(id, lineageOf(mail));
  const mails = [...byId].map(([id, mail]): StoredMail => {
    const unread = !mail.own;
    const email = { id, thread_id: threads.ofMail(id, lineageOf(mail)), ...mail.email, unread };
    return { email, state: { unread, archived: false, labels: [] }, own: mail.own };
  });
  return {
    mails,
    async attachmentText(id, index) {
      const file = byId.get(id)?.files[index];
      if (!file) throw new ToolError("There is no such attachment.");
      return readAttachedFile(file);
    },
  };
}
