/** What Gmail and Exchange do differently from dovecot, as rewrites of the commands and of the lines of the answers. */
import { createHash } from "node:crypto";

export interface Provider {
  command(text: string): string;
  answer(line: string): string;
}

/** The keyword under which dovecot keeps a label of the Gmail stand-in. */
export const gmailLabel = (label: string) => `gm-${Buffer.from(label).toString("hex")}`;

const unquoted = (word: string) => (word.startsWith('"') ? JSON.parse(word) : word);

/**
 * After Google's "IMAP Extensions": the capability `X-GM-EXT-1`, `\All` on the folder of all mail (here `Everything`), an
 * `X-GM-MSGID` that is the same in every folder, and `X-GM-LABELS` to fetch and to store.
 */
export function gmail(): Provider {
  let wantsLabels = false;
  return {
    command(text) {
      if (/ FETCH /.test(text)) wantsLabels = text.includes("X-GM-LABELS");
      return text
        .replace(/([+-])X-GM-LABELS \((.*)\)/, (_all, sign, label) => `${sign}FLAGS (${gmailLabel(unquoted(label))})`)
        .replace(" X-GM-LABELS", "")
        .replace("X-GM-MSGID", "X-GUID");
    },
    answer(line) {
      if (!/^\* \d+ FETCH /.test(line)) {
        return line
          .replace("CAPABILITY IMAP4rev1", "$& X-GM-EXT-1 SPECIAL-USE")
          .replace(/\((.*\) "\." Everything)/, "(\\All $1");
      }
      const labels = (line.match(/gm-\w+/g) ?? []).map((word) =>
        JSON.stringify(String(Buffer.from(word.slice(3), "hex"))),
      );
      const numberOf = (guid: string) => createHash("sha256").update(guid).digest().readBigUInt64BE();
      return line
        .replace(/ gm-\w+|gm-\w+ ?/g, "")
        .replace("( ", "(")
        .replace("FLAGS (", wantsLabels ? `X-GM-LABELS (${labels.join(" ")}) $&` : "$&")
        .replace(/X-GUID ("[^"]*"|[^ )]+)/, (_all, guid) => `X-GM-MSGID ${numberOf(guid)}`);
    },
  };
}

/** Exchange Online's greeting and capabilities: no CONDSTORE, LIST-STATUS or SPECIAL-USE. It keeps no new keywords. */
export function exchange(): Provider {
  const capabilities = "IMAP4 IMAP4rev1 AUTH=PLAIN SASL-IR UIDPLUS MOVE ID UNSELECT CHILDREN IDLE NAMESPACE LITERAL+";
  return {
    command: (text) => text,
    answer: (line) =>
      line
        .replace(/^\* OK \[CAPABILITY.* ready\./, "* OK The Microsoft Exchange IMAP4 service is ready.")
        .replace(/CAPABILITY IMAP4rev1[^\]\r]*/, `CAPABILITY ${capabilities}`)
        .replace(/PERMANENTFLAGS \([^)]+\)/, "PERMANENTFLAGS (\\Seen \\Answered \\Flagged \\Deleted \\Draft $MDNSent)")
        .replace(/^\* OK \[HIGHESTMODSEQ.*\r\n/, ""),
  };
}
