import { type ChildProcess, fork } from "node:child_process";
import { expect, test, vi } from "vitest";
import { BadMailError } from "../../src/mail/errors.ts";
import { prepareSafely } from "../../src/mail/heavy/prepare.ts";
import { htmlToVisibleText } from "../../src/mail/parse/html.ts";
import { eml } from "./messages.ts";

vi.mock("node:child_process", { spy: true });
vi.mock("../../src/mail/parse/html.ts", { spy: true });

const tags = (count: number) => Buffer.from(eml({ "Content-Type": "text/html", body: "<p>a".repeat(count) }));

test("only a small message is parsed on the thread that serves requests", async () => {
  const [mail, refusal] = await Promise.all([
    prepareSafely(tags(10_000), {}),
    prepareSafely(Buffer.from("junk ".repeat(10_000)), {}).catch((error) => error),
  ]);
  expect(JSON.parse(mail.content).body.match(/a/g)).toHaveLength(10_000);
  expect(refusal).toMatchObject({ name: "BadMailError", code: "not-mail" });
  expect(htmlToVisibleText).not.toHaveBeenCalled();
  await prepareSafely(tags(10), {});
  expect(htmlToVisibleText).toHaveBeenCalled();
});

test("a message whose parser is stopped with the service is not taken for a bad one", async () => {
  const outcome = prepareSafely(tags(100_000), {}).catch((error) => error);
  await expect.poll(() => vi.mocked(fork).mock.results).toHaveLength(1);
  const child: ChildProcess = vi.mocked(fork).mock.results[0]?.value;
  child.kill("SIGTERM");
  expect(await outcome).toBeInstanceOf(Error);
  expect(await outcome).not.toBeInstanceOf(BadMailError);
});
