import { Id } from "../../client/schemas/common.ts";
import { messageOf } from "../../util/message-of.ts";
import { UsageError } from "../../util/usage-error.ts";
import { ask } from "../chat/ask.ts";
import { Input } from "../chat/input.ts";
import { remark } from "../chat/layout.ts";
import { chatWithService } from "../chat/over-http.ts";
import { questionLines } from "../chat/question-text.ts";
import type { Chat, Question, Turn, Watching } from "../chat/turn.ts";
import { turnLines } from "../chat/turn-text.ts";
import { EXIT } from "../exit.ts";
import type { WorldFlags } from "../local-world.ts";
import { clientFromEnvironment } from "../service-client.ts";
import { say, warn } from "../terminal.ts";

export interface ChatFlags extends WorldFlags {
  readonly conversation?: string;
  readonly tools?: string;
  readonly propose?: boolean;
}

const LEGEND = "Text behind a bar (│) may be an outsider's. Ctrl-C cancels a request, and Ctrl-D leaves.";
const PROMPT = "> ";

async function open(flags: ChatFlags): Promise<Chat> {
  const { conversation, propose, mode } = flags;
  const tools = flags.tools?.split(/[,\s]+/).filter(Boolean);
  if (flags.mail || flags.scenario) {
    if (conversation) throw new UsageError("--conversation needs a service, so leave out --mail and --scenario.");
    return (await import("../chat/in-process.ts")).chatInProcess(flags, { tools, propose });
  }
  if (flags.policy || flags.user || flags.web || flags.allowPrivate)
    throw new UsageError(
      "--policy, --user, --web and --allow-private need --mail or --scenario. A service has its own.",
    );
  const id = Id.optional().safeParse(conversation);
  if (!id.success) throw new UsageError("--conversation must be a UUID.");
  return chatWithService(clientFromEnvironment("user"), { conversationId: id.data, tools, propose, mode }).catch(
    (error) => {
      throw error.cause ? new Error(`The service at CAMEL_URL cannot be reached: ${messageOf(error.cause)}`) : error;
    },
  );
}

/** Shows each kind of step once, and lets Ctrl-C cancel. Nothing, if the request was refused or got no answer. */
async function watch(
  input: Input,
  first: string,
  work: (watching: Watching) => Promise<Turn>,
): Promise<Turn | undefined> {
  const cancelling = new AbortController();
  const shown = new Set<string>();
  function progress(step: string): void {
    if (!shown.has(step)) warn(remark(step, "· ").join("\n"));
    shown.add(step);
  }
  input.onInterrupt = () => {
    progress("cancelling");
    cancelling.abort();
  };
  progress(first);
  try {
    return await work({ progress, signal: cancelling.signal });
  } catch (error) {
    warn(remark(`camel: ${messageOf(error)}`).join("\n"));
    return undefined;
  } finally {
    input.onInterrupt = undefined;
  }
}

function show(turn: Turn | undefined, before?: Turn): Turn | undefined {
  const text = turn ? [...turnLines(turn, before), ...(turn.question ? questionLines(turn.question) : [])] : [];
  if (text.length > 0) say(text.join("\n"));
  if (turn?.isParked && !turn.question)
    warn("It waits for an approval that you cannot give here. A new request cancels it.");
  return turn;
}

function exitOf(turn: Turn | undefined): number {
  if (turn?.status === "completed" || turn?.isParked) return EXIT.ok;
  return turn?.status === "blocked" ? EXIT.blocked : EXIT.failed;
}

async function converse(chat: Chat, input: Input): Promise<number> {
  let turn = show(chat.parked);
  for (;;) {
    // The next line of a script was written without seeing this question, and as a request it would cancel it.
    if (turn?.isParked && !input.isInteractive) {
      warn("An approval needs a terminal or the dashboard. The rest of the input was not used.");
      return EXIT.awaitingApproval;
    }
    const question = turn?.question;
    const answer = question ? await ask(input, question) : { line: await input.next(PROMPT) };
    if ("decision" in answer) {
      const { decision } = answer;
      const first = decision === "deny" ? "stopping" : "going on";
      turn = show(await watch(input, first, (watching) => (question as Question).decide(decision, watching)), turn);
    } else {
      const { line } = answer;
      if (line === undefined) return turn?.isParked ? EXIT.awaitingApproval : EXIT.ok;
      if (line === "") continue;
      turn = show(await watch(input, "planning", (watching) => chat.send(line, watching)));
    }
    // A script's later lines build on this one: "send it" must not send a draft that "shorter" failed to change.
    if (!input.isInteractive && exitOf(turn) !== EXIT.ok) return exitOf(turn);
  }
}

export async function chat(flags: ChatFlags): Promise<number> {
  const opened = await open(flags);
  const input = new Input();
  warn(remark(opened.greeting).join("\n"));
  if (input.isInteractive) warn(LEGEND);
  try {
    return await converse(opened, input);
  } finally {
    input.close();
    opened.close();
    if (opened.farewell) warn(opened.farewell);
  }
}
