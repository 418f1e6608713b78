/** A docx or xlsx file: a zip archive of XML parts. */
import { unzipSync } from "fflate";
import { Parser } from "htmlparser2";
import { ToolError } from "../../tools/tool.ts";
import { decodeText } from "./charsets.ts";

export const MOST_UNPACKED_BYTES = 100 * 2 ** 20;
export const tooLargeUnpacked = (): ToolError => new ToolError("The document unpacks to more than 100 MB.");
export const damaged = (): ToolError => new ToolError("The document is damaged, or needs a password.");

export type Attributes = Record<string, string | undefined>;

/** Names of elements and attributes come without their prefixes, which each program chooses for itself. */
export interface XmlReader {
  open?(name: string, attributes: Attributes): void;
  text?(text: string, element: string): void;
  close?(name: string): void;
}

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

export class OfficePackage {
  private readonly parts: Map<string, Uint8Array>;

  /** Only parts that are `wanted` are unpacked, each into a buffer of its declared size, which it cannot outgrow. */
  constructor(content: Buffer, wanted: RegExp) {
    let total = 0;
    const filter = ({ name, size, originalSize }: { name: string; size: number; originalSize: number }): boolean => {
      if (!wanted.test(name)) return false;
      total += Math.max(size, originalSize);
      if (total > MOST_UNPACKED_BYTES) throw tooLargeUnpacked();
      return true;
    };
    try {
      this.parts = new Map(Object.entries(unzipSync(content, { filter })));
    } catch (error) {
      throw error instanceof ToolError ? error : damaged();
    }
  }

  names(pattern: RegExp): string[] {
    return [...this.parts.keys()].filter((name) => pattern.test(name)).sort();
  }

  /** A part that is not there is empty. Entities that a part defines for itself are not expanded. */
  read(name: string, reader: XmlReader): void {
    const bytes = this.parts.get(name);
    if (!bytes) return;
    let element = "";
    const parser = new Parser(
      {
        onopentag(tag, attributes) {
          element = localName(tag);
          const plain = Object.entries(attributes).map(([key, value]) => [localName(key), value]);
          reader.open?.(element, Object.fromEntries(plain));
        },
        ontext: (text) => reader.text?.(text, element),
        onclosetag(tag, isImplied) {
          // Only an empty element's end is implied in a whole part. Any other means that the part was cut short.
          if (isImplied && element !== localName(tag)) throw damaged();
          element = "";
          reader.close?.(localName(tag));
        },
      },
      { xmlMode: true },
    );
    parser.end(decodeText(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), "utf-8"));
  }

  /** What the ids in a part point at: further parts, and links. */
  targetsOf(name: string): Map<string | undefined, string | undefined> {
    const targets = new Map<string | undefined, string | undefined>();
    this.read(name.replace(/[^/]+$/, "_rels/$&.rels"), { open: (_name, { Id, Target }) => targets.set(Id, Target) });
    return targets;
  }
}
