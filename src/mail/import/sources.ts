/** Finds the messages in files and folders. Calls are synchronous, which is several times faster for small files. */
import { closeSync, openSync, readdirSync, readFileSync, readSync, realpathSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { MAX_MESSAGE_BYTES } from "../../packs/mail/store.ts";
import type { Problem } from "../errors.ts";
import { type Marks, marksInHeaders, marksOfFolder, marksOfMaildirFile } from "./marks.ts";
import { opensMbox, splitMbox } from "./mbox.ts";

export interface MailFile {
  readonly path: string;
  readonly size: number;
  /** A file that was only `found` in a folder, without the name of a mail file, may well be something else. */
  readonly kind: "maildir" | "expected" | "found";
  readonly own: boolean;
  readonly archived: boolean;
}

export interface Entry {
  /** For people: the file, and the place in it. */
  readonly where: string;
  readonly size: number;
  /** Nothing, for a message past the limit. */
  readonly bytes: Buffer | undefined;
  readonly marks: Marks;
}

/** Lists each file once, however many paths and links lead to it. */
export class FileFinder {
  readonly files: MailFile[] = [];
  /** Folders of spam, drafts and deleted mail, which are read only if they are asked for by name. */
  readonly passedOver: Problem[] = [];
  private readonly visited = new Set<string>();
  private readonly onProblem: (where: string, error: unknown) => void;

  constructor(onProblem: (where: string, error: unknown) => void) {
    this.onProblem = onProblem;
  }

  add(path: string, own: boolean, kind: MailFile["kind"] = "expected", inArchive = false): void {
    const archived = inArchive || marksOfFolder(basename(path)).archived;
    try {
      const real = realpathSync.native(path);
      if (this.visited.has(real)) return;
      this.visited.add(real);
      const stats = statSync(real);
      if (stats.isDirectory()) this.addFolder(path, own, archived);
      else if (stats.isFile()) this.files.push({ path, size: stats.size, kind, own, archived });
      else if (kind === "expected") throw new Error("This is not a file or a folder.");
    } catch (error) {
      this.onProblem(path, error);
    }
  }

  private addFolder(path: string, own: boolean, archived: boolean): void {
    const entries = readdirSync(path, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    const isMaildir = entries.some((entry) => entry.isDirectory() && /^(cur|new)$/.test(entry.name));
    const holdsMaildirMail = /^(cur|new)$/.test(basename(path));
    for (const entry of entries) {
      const { name } = entry;
      // Beside `cur` and `new` are a server's indexes, unfinished deliveries, and subfolders whose names start with a dot.
      const housekeeping = isMaildir && (name === "tmp" || /^(dovecot|courier|maildir|subscriptions)/.test(name));
      const hidden = name.startsWith(".") && !(isMaildir && entry.isDirectory());
      const kind = /\.(eml|mbox|mbx)$/i.test(name) ? "expected" : holdsMaildirMail ? "maildir" : "found";
      if (housekeeping || hidden) continue;
      if (marksOfFolder(name).unwanted) {
        this.passedOver.push({ where: join(path, name), reason: "It is a folder of spam, drafts or deleted mail." });
      } else this.add(join(path, name), own, kind, archived);
    }
  }
}

function headOf(path: string): Buffer {
  const head = Buffer.alloc(64);
  const descriptor = openSync(path, "r");
  try {
    return head.subarray(0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}

export async function* entriesOf(file: MailFile): AsyncGenerator<Entry> {
  const { path, size, kind } = file;
  // A single message may open with a separator too. Split, its body could pass for further mail from anyone.
  const single = kind === "maildir" || /\.eml$/i.test(path);
  if (!single && opensMbox(headOf(path))) {
    let count = 0;
    for await (const entry of splitMbox(path)) {
      yield { ...entry, where: `${path}, message ${++count}`, marks: marksInHeaders(entry.bytes) };
    }
  } else if (size > 0 || !/\.(mbox|mbx)$/i.test(path)) {
    const bytes = size > MAX_MESSAGE_BYTES ? undefined : readFileSync(path);
    yield { where: path, size, bytes, marks: kind === "maildir" ? marksOfMaildirFile(path) : marksInHeaders(bytes) };
  }
}
