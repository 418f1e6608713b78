import { createInterface } from "node:readline";
import { UsageError } from "../../util/usage-error.ts";
import { Debugger } from "../../workbench/debugger/debugger.ts";
import { readJournal } from "../../workbench/files/journal.ts";
import { Timeline } from "../../workbench/timeline/index.ts";
import { EXIT } from "../exit.ts";
import { say, warn } from "../terminal.ts";

const PROMPT = "(camel) ";
const WAYS_OUT = ["quit", "q", "exit"];

/** Reads commands from a person or a script. A script fails if any of its commands did. */
export async function debug(path: string): Promise<number> {
  const session = new Debugger(await Timeline.of(readJournal(path)));
  const interactive = process.stdin.isTTY === true;
  let failed = false;
  if (interactive) say(`${await session.execute("where")}\n\`why\` explains a block. \`help\` lists the commands.`);
  const lines = createInterface({
    input: process.stdin,
    output: interactive ? process.stdout : undefined,
    prompt: PROMPT,
  });
  let open = true;
  lines.once("close", () => {
    open = false;
  });
  lines.prompt();
  for await (const line of lines) {
    const command = line.trim();
    if (WAYS_OUT.includes(command)) break;
    try {
      if (command !== "" && !command.startsWith("#")) {
        if (!interactive) say(`${PROMPT}${command}`);
        say(await session.execute(command));
      }
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      warn(error.message);
      failed = true;
    }
    if (open) lines.prompt();
  }
  lines.close();
  process.stdin.destroy();
  return failed && !interactive ? EXIT.usage : EXIT.ok;
}
