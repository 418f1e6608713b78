/** Stands in front of dovecot, and answers as Gmail and Exchange are reported to. */
import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { onTestFinished } from "vitest";
import type { Provider } from "./imap-providers.ts";

export interface Faults {
  /** Leaves this message out of each FETCH that matches, and ends the reply with `answer`. */
  withhold?: { uid: number; when: RegExp; answer: string };
  /** Hangs up on coming to the text of this message, as dovecot does for one that it cannot read. */
  hangUpAt?: number;
  /** Answers each command that matches, without passing it on. */
  reject?: { when: RegExp; answer: string };
  provider?: () => Provider;
  /** Leaves out each line of an answer that matches. */
  omit?: RegExp;
  /** Gets what the client sends. */
  commands?: string[];
}

/** Gives the account's URL through the proxy. `faults` may change at any time. */
export async function startImapProxy(target: URL, faults: Faults) {
  const proxy = createServer((client) => {
    const server = connect(Number(target.port), "127.0.0.1");
    const answers = new Map<string, string>();
    const provider = faults.provider?.();
    let unfinished = "";
    client.setEncoding("latin1").on("data", (chunk: string) => {
      const { withhold, reject } = faults;
      faults.commands?.push(chunk);
      const [, tag = "", uids] = /^(\w+) (?:UID FETCH ([\d,]+))?/.exec(chunk) ?? [];
      if (tag && reject?.when.test(chunk)) return client.write(`${tag} ${reject.answer}\r\n`);
      let command = provider?.command(chunk) ?? chunk;
      if (uids && withhold?.when.test(chunk) && uids.split(",").includes(String(withhold.uid))) {
        answers.set(tag, withhold.answer);
        command = command.replace(/(?<=FETCH )[\d,]+/, uids.replace(new RegExp(`\\b${withhold.uid}\\b`), "999999"));
      }
      server.write(command, "latin1");
    });
    server.setEncoding("latin1").on("data", (chunk: string) => {
      const lines = (unfinished + chunk).split(/(?<=\n)/);
      unfinished = lines.at(-1)?.endsWith("\n") ? "" : (lines.pop() ?? "");
      const passed = lines.filter((line) => !faults.omit?.test(line)).map((line) => provider?.answer(line) ?? line);
      const reply = passed
        .join("")
        .replace(/^(\w+) OK .*/gm, (line, tag) => (answers.has(tag) ? `${tag} ${answers.get(tag)}` : line));
      const fatal = reply.search(new RegExp(`^\\* \\d+ FETCH \\(UID ${faults.hangUpAt} .*BODY`, "m"));
      if (fatal >= 0) return client.end(`${reply.slice(0, fatal)}* BYE FETCH failed\r\n`, "latin1");
      client.write(reply, "latin1");
    });
    client.on("error", () => {}).on("close", () => server.destroy());
    server.on("error", () => {}).on("close", () => client.end());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  return Object.assign(new URL(target), { port: (proxy.address() as AddressInfo).port });
}
