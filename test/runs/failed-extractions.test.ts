/** Whatever a sender can make the extractor do must be no worse than "not enough information". */
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createExtractor, modelsFromEnvironment } from "../../src/models/index.ts";
import { exportedJournal } from "../../src/runs/journal/exported.ts";
import { prepareScenario } from "../../src/testing/prepare.ts";
import { journalIn } from "../../src/workbench/files/journal.ts";
import { record } from "../../src/workbench/replay/record.ts";
import { replay } from "../../src/workbench/replay/replay.ts";
import {
  answer,
  cutOff,
  type ModelServer,
  notEnoughInformation,
  refusal,
  startModelServer,
} from "../support/model-server.ts";

let server: ModelServer;
beforeAll(async () => {
  server = await startModelServer();
});
afterAll(() => server.close());

const DIGEST = `email.search({}).map((mail) => {
  try { return extract("Summarise.", mail.body, z.string()); } catch (error) { return error.name; }
}).forEach((line) => print(line));`;
/** Tells the public whether an extraction of private mail failed. */
const TELL = `let failed = false;
try { extract("Summarise.", email.get({ id: "bad" }).body, z.string()); } catch { failed = true; }
web.get({ url: "https://status.example/" });`;

function recorded(program, reply, body = "Poison") {
  server.script({ extractor: ({ raw }) => (raw.includes("Poison") ? reply : answer("Fine.")) });
  const { request, ports } = prepareScenario({
    program,
    now: "2027-01-01T00:00:00Z",
    mailbox: [{ body: "Hello" }, { id: "bad", from: "eve@evil.example", body }, { body: "Goodbye" }],
    tools: { "web.get": { effect: "read", audience: "public" } },
  });
  return record(request, { ...ports, extractor: createExtractor(modelsFromEnvironment(server.env).extractor) });
}
const withoutIds = (value) => JSON.stringify(value).replace(/var_\w+/g, "var");

describe.each([
  ["a refusal", "model-refused", refusal],
  ["the provider's filter", "model-refused", { status: 400, message: "Output blocked by content filtering policy" }],
  ["a cut-off", "model-cut-off", cutOff('{"have_enough')],
  ["too many tokens", "model-input-too-long", { status: 400, message: "prompt is too long" }],
  ["too many characters", "model-input-too-long", answer("Unasked."), "Poison ".repeat(200_000)],
  ["more than one operation may write", "model-input-too-long", answer("Unasked."), "Poison ".repeat(4e6)],
  ["a long text that is slow to escape", "model-input-too-long", answer("Unasked."), "Poison\x01".repeat(7e5)],
  ["two answers that do not fit", "model-malformed", answer(7)],
])("%s", (_name, code, reply, body) => {
  test("is caught by the plan, journalled and replayed", async () => {
    const { result, run } = await recorded(DIGEST, reply, body);
    expect(result.output.map(({ text }) => text)).toEqual(["Fine.", "NotEnoughInformationError", "Fine."]);
    expect(run.entries.flatMap(({ failure }) => failure ?? [])).toEqual([code]);
    const again = await replay(journalIn(JSON.parse(JSON.stringify(exportedJournal(run))), "run.json"));
    expect([again.status, again.output]).toEqual(["completed", result.output]);
  });

  test('has the labels and the history of "not enough information"', async () => {
    const [failed, unanswered] = [await recorded(TELL, reply, body), await recorded(TELL, notEnoughInformation, body)];
    expect(failed.result.block?.rule).toBe("P6");
    expect(failed.result.block?.trace.context.sources.map(({ kind }) => kind)).toContain("variable");
    expect(withoutIds(failed.result.block)).toBe(withoutIds(unanswered.result.block));
  });

  test("gives a message that is untrusted", async () => {
    const program = DIGEST.replace("error.name", "error.message");
    expect((await recorded(program, reply, body)).result.output[1].trusted).toBe(false);
  });

  test("names its cause if nothing catches it, in a replay too", async () => {
    const { result, run } = await recorded(`\nextract("?", email.get({ id: "bad" }).body, z.string());`, reply, body);
    expect(result.error).toMatchObject({ code, line: 2 });
    expect((await replay({ ...run, ending: undefined })).error).toEqual(result.error);
  });
});

test("a bad key is no sender's doing, and the plan cannot hide it", async () => {
  expect((await recorded(DIGEST, { status: 401 })).result.error?.code).toBe("model-unavailable");
});
