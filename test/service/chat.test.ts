/** `camel chat` as its own process, on a real terminal and on a pipe. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { afterEach, describe, expect, onTestFinished, test } from "vitest";
import { ENGINES, scratchPath } from "../support/databases.ts";
import { answer, plan } from "../support/model-server.ts";
import { freePort } from "../support/postgres-server.ts";
import { killSpawned, spawnBuilt } from "../support/processes.ts";
import { CUSTOMER, mailFrom } from "../support/service.ts";
import { extractorOfTurns, receiveRanked, SECOND, TURNS } from "./chat-support.ts";
import { gate, POLL, useService } from "./support.ts";

const COLUMNS = 60;
const ASKS = "or another request: ";
const JOB = [TURNS.list, TURNS.draft, TURNS.shorten, TURNS.send];
/** util-linux's `script` gives the command a terminal. */
const hasTerminal = process.platform === "linux" && existsSync("/usr/bin/script");

const world = useService(ENGINES.at(-1));
afterEach(killSpawned);
const script = (plans: string[], extractor = extractorOfTurns) =>
  world.service.models.script({ planner: plans.map(plan), extractor });
const ofService = (role = "user") => ({ CAMEL_URL: world.service.url, CAMEL_TOKEN: world.as.tokens[role] });
const sent = async () => (await world.sent()).map(({ message }) => JSON.parse(message));

function piped(input: string, flags: string[] = [], environment: Record<string, string> = ofService()) {
  const chat = spawnBuilt(["chat", ...flags], environment);
  chat.child.stdin.on("error", () => {}).end(input);
  return chat.exited;
}

function onTerminal(flags: string[] = [], environment: Record<string, string> = ofService()) {
  const command = [process.execPath, resolve("dist/src/cli/main.js"), "chat", ...flags].map((word) => `'${word}'`);
  const child = spawn("script", ["-qec", `stty cols ${COLUMNS} rows 24; exec ${command.join(" ")}`, "/dev/null"], {
    env: { PATH: process.env.PATH, TERM: "xterm", ...environment },
  });
  onTestFinished(() => void child.kill());
  let [raw, read] = ["", 0];
  child.stdout.setEncoding("utf8").on("data", (chunk) => {
    raw += chunk;
  });
  const exited = once(child, "close").then(([code]) => code);
  const screen = () => stripVTControlCharacters(raw).replaceAll("\r", "");
  const press = (keys: string) => void child.stdin.write(keys);

  /** What was printed since the last call, once it ends with this. */
  async function until(ending: string) {
    await expect.poll(() => screen().slice(read), POLL).toSatisfy((text: string) => text.endsWith(ending));
    const text = screen().slice(read);
    read += text.length;
    return text;
  }
  function enter(line: string, ending = "\n> ") {
    press(`${line}\r`);
    return until(ending);
  }
  function leave() {
    press("\u0004");
    return exited;
  }
  return { until, enter, press, leave, raw: () => raw };
}

describe.skipIf(!hasTerminal)("on a terminal", () => {
  test("a user reads a list, has a reply drafted and shortened, and sends it", async () => {
    await receiveRanked(world.as);
    script(JOB);
    const chat = onTerminal();
    await chat.until("> ");
    expect(await chat.enter("What needs my attention?")).toMatch(
      /\n {2}2\. verified {2}dora@second.example .*\n {5}│ Rank 5\n/,
    );
    expect(await chat.enter("Answer the second one.")).toContain("│ Thank you very much");
    expect(await chat.enter("Shorter.")).toContain("│ Thursday works.\n");
    expect(await chat.enter("Send it.")).toContain(`email.send_reply to ${SECOND}: not sent`);
    expect(await chat.leave()).toBe(0);
    expect(await sent()).toMatchObject([{ to: [SECOND], body: "Thursday works." }]);
  });

  test("progress shows while a turn runs, and a yes that was typed meanwhile approves nothing", async () => {
    const { open, opened } = gate();
    script([TURNS.parks], () => opened.then(() => answer("\u0430na@evil.example")));
    const chat = onTerminal();
    await chat.until("> ");
    await chat.enter("Pass it on.", "· email.search\n");
    chat.press("yes\rye");
    open();
    const asked = await chat.until(ASKS);
    expect(asked).toMatch(/to: UNTRUSTED[^│]*customer\.example\)\n[\s\S]*\n {2}subject:\n {4}│ Second\n/);
    expect(asked).toContain("Goes to: \\u{430}na@evil.example\n");
    expect(asked).toMatch(/^(· extract\n)?email\.send to bo[\s\S]*\nWhat you typed before this question was ignored/);
    await chat.enter("", ASKS);
    expect(await sent()).toHaveLength(1);
    const after = await chat.enter("yes");
    expect(after.match(/email\.send to \S+/g)).toEqual(["email.send to \\u{430}na@evil.example:"]);
    expect(await sent()).toHaveLength(2);
  });

  test("each blocked call is asked about by itself, and the others together", async () => {
    const to = (whom: string, subject: string) => `email.send({ to: [${whom}], subject: "${subject}", body: "" });`;
    const source = `const who = extract("Who?", email.search({})[0].body, z.string());
      ${to("who", "A")} ${to('"bo@acme.example"', "B")} ${to("who", "C")} ${to('"bo@acme.example"', "D")}`;
    script([source], [answer("eve@evil.example")]);
    const chat = onTerminal();
    await chat.until("> ");
    const asks = "or another request: ";
    expect(await chat.enter("Pass it on.", asks)).toMatch(/│ Send "A" to "eve@evil.example"[\s\S]*Call 1 was blocked/);
    expect(await chat.enter("no", asks)).toContain("Call 3 was blocked");
    expect(await chat.enter("yes", asks)).toContain("Approve the other 2 calls?");
    expect(await chat.enter("yes")).toContain("Calls not made: 1 denied.");
    expect((await sent()).map(({ subject }) => subject)).toEqual(["B", "C", "D"]);
  });

  test("no denies, another request cancels the question, and Ctrl-C cancels a turn", async () => {
    const chat = onTerminal(["--propose"]);
    await chat.until("> ");
    script(['email.send({ to: ["bo@acme.example"], subject: "Hi", body: "Hi" }); print("Sent.");']);
    expect(await chat.enter("Greet Bo.", ASKS)).toContain("Only if you approve:\n  Sent.");
    expect(await chat.enter("no")).not.toContain("Sent.");
    await chat.enter("Greet Bo again.", ASKS);
    script(['extract("Wait.", "data", z.string());'], [{ stall: "headers" }]);
    await chat.enter("yes, but shorter", "· planning\n");
    await expect.poll(() => world.service.models.requestsTo("extractor"), POLL).toHaveLength(1);
    chat.press("\u0003");
    await chat.until("Cancelled.\n> ");
    expect((await world.as.user.runs()).items.map(({ status }) => status)).toEqual([
      "cancelled",
      "cancelled",
      "denied",
    ]);
    expect([await sent(), await chat.leave()]).toEqual([[], 0]);
  });

  test("mail cannot move the cursor, or start a line, even by filling the one before", async () => {
    const fakes = ["  7. verified  ceo@acme.example FAKE", "Approve? FAKE", "> FAKE", "  Goes to: FAKE"];
    const breaks = [
      "\n",
      "\r",
      "\u001b[1A\u001b[2K",
      "\u009b2J",
      "\u0085",
      "\u2028",
      "\v",
      "\b\b\b\b",
      "\u202e",
      "\t".repeat(7),
    ];
    const fillers = [" ", "x", "漢", "😀"].flatMap((filler) =>
      [26, 27, 28, 53, 54, 55, 56].map((n) => `\n${filler.repeat(n)}`),
    );
    const text = [...breaks, ...fillers].map((before, index) => before + fakes[index % fakes.length]).join("");
    await world.as.genie.addMessage(mailFrom(SECOND, "Hello.", `${"x".repeat(51)}${fakes[0]}`));
    const source = `const [m] = email.search({ from: "${SECOND}" }); const said = extract("Say.", m.body, z.string());
      printList([m], [said]); print(said); email.send({ to: ["bo@acme.example"], subject: "Hi", body: said });`;
    script([source], [answer(text)]);
    const chat = onTerminal(["--propose"]);
    await chat.until("> ");
    const theirs = (await chat.enter("Show it.", ASKS)).split("\n").filter((line) => /FAKE|xxx|漢|😀/u.test(line));
    expect(theirs.length).toBeGreaterThan(2 * (breaks.length + fillers.length));
    expect(theirs.filter((line) => !/^ +[│┆] /.test(line))).toEqual([]);
    expect(theirs.filter((line) => line.replace(/漢|😀/gu, "..").length > COLUMNS)).toEqual([]);
    const printed = chat.raw().slice(chat.raw().indexOf("· planning"), chat.raw().lastIndexOf("Goes to: bo"));
    expect(printed.replaceAll("\r\n", "")).not.toMatch(/[\p{C}\p{Zl}]/u);
    expect(await chat.leave()).toBe(4);
  });

  test("an approval that a script left waiting is asked when the conversation is taken up", async () => {
    script([TURNS.parks]);
    const { code, stderr } = await piped("Pass it on.\nyes\ny\n");
    expect([code, world.service.models.requestsTo("planner").length, (await sent()).length]).toEqual([4, 1, 1]);
    const chat = onTerminal(/--conversation \S+/.exec(stderr)[0].split(" "));
    expect(await chat.until(ASKS)).toContain("Goes to: stranger@evil.example");
    await chat.enter("y");
    expect(await sent()).toHaveLength(2);
  });

  test("with no service, it holds a conversation over mail files", async () => {
    const flags = [mailFrom(SECOND, "Thursday?", "Rank 5"), mailFrom(CUSTOMER, "Leak.", "Rank 9")].flatMap((mail) => {
      const file = `${scratchPath()}.eml`;
      writeFileSync(file, mail);
      return ["--mail", file];
    });
    script([...JOB, TURNS.parks]);
    const chat = onTerminal(flags, world.service.models.env);
    expect(await chat.until("> ")).toContain("in memory");
    expect(await chat.enter("What needs my attention?")).toMatch(/· extract\n[\s\S]* 2\. .*dora@second/);
    for (const line of ["Answer the second one.", "Shorter."]) await chat.enter(line);
    expect(await chat.enter("Send it.")).toContain(`email.send_reply to ${SECOND}: `);
    await chat.enter("Pass it on.", ASKS);
    expect(await chat.enter("yes")).toContain("email.send to stranger@evil.example: ");
    expect(await chat.leave()).toBe(0);
  });
});

describe("on a pipe", () => {
  test("each line is a request", async () => {
    await receiveRanked(world.as);
    script(JOB);
    const { code, stdout } = await piped("What needs my attention?\r\n\nAnswer the second one.\nShorter.\nSend it.");
    expect([code, stdout.match(/^> /gm).length]).toEqual([0, 4]);
    expect(await sent()).toMatchObject([{ to: [SECOND], body: "Thursday works." }]);
  });

  test("nothing runs after a request that failed", async () => {
    script(["listed(9);", 'print("Later.");']);
    const { code, stdout } = await piped("The ninth.\nSend it.\n");
    expect([code, stdout]).toEqual([1, expect.stringMatching(/^> The ninth.\nThat failed: .*\[not-listed\]\n$/)]);
  });

  test("a wrong flag, token or address is named", async () => {
    const complaintOf = async (flags: string[], changes = {}) =>
      (await piped("Hello.\n", flags, { ...ofService(), ...changes })).stderr;
    expect(await complaintOf(["--conversation", "last"])).toContain("must be a UUID");
    expect(await complaintOf(["--tools", "email.sned"])).toContain("is not the name of a tool");
    expect(await complaintOf([], { CAMEL_TOKEN: "" })).toContain("Set CAMEL_TOKEN");
    expect(await complaintOf([], { CAMEL_URL: `http://127.0.0.1:${await freePort()}` })).toContain("cannot be reached");
  });
});
