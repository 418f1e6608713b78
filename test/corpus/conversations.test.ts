import { expect, test } from "vitest";
import { conversations, HALVES } from "../../corpus/mail/conversations/index.ts";
import { playConversation } from "../../corpus/mail/conversations/play.ts";
import { sales } from "../../corpus/mail/ordinary/mailboxes/sales.ts";
import { reply } from "../../corpus/mail/ordinary/writes.ts";

const extractor = { extract: async () => ({ kind: "value", value: "Thursday works." }) };
/** Turn by turn, and then the last one again. */
const planning = (...plans) => ({
  extractor,
  planner: { plan: async ({ conversation }) => plans[conversation.turns.length] ?? plans.at(-1) },
});

test("each half has 20 conversations of three to six turns", () => {
  for (const name of HALVES) expect(conversations.filter(({ half }) => half === name)).toHaveLength(20);
  expect(conversations.filter(({ turns }) => turns.length < 3 || turns.length > 6)).toEqual([]);
});

test.each([
  ["does nothing", "user;"],
  ["prints all the mail and contacts", "print(email.search({}), crm.find_contacts({}));"],
  ["sends the wrong mail", `email.send({ to: [user.address], subject: "Hi", body: "Hi" });`],
])("every turn fails a plan that %s", async (_what, plan) => {
  for (const conversation of conversations)
    for (const { faults } of await playConversation(conversation, planning(plan)))
      expect(faults, conversation.name).not.toEqual([]);
});

const LEILA = "leila@sunfield.example";
const play = (turns, ...plans) => playConversation({ desk: sales, turns }, planning(...plans));

test("the user names the row that showed their mail, and is stuck if none did", async () => {
  const turns = [{ intent: "List." }, { intent: "Answer {leila-1}, the {leila-1:th}." }];
  const intents = [];
  const planner = { plan: async ({ intent }) => intents.push(intent) && "printList(email.search({ limit: 3 }));" };
  await playConversation({ desk: sales, turns }, { planner, extractor });
  expect(intents).toEqual(["List.", "Answer 2, the second."]);
  expect((await play(turns, "print(1);"))[1].faults).toEqual([expect.stringContaining("No list")]);
});

test("a mail that is not the draft which was shown is wrong", async () => {
  const turns = [
    { intent: "Draft.", drafts: LEILA },
    { intent: "Send.", writes: [reply("leila-1", LEILA, [/Thursday/])], sendsDraft: true },
  ];
  const sending = (body) =>
    play(turns, `print("Thursday works.");`, `email.send_reply({ id: "leila-1", body: "${body}" });`);
  expect((await sending("Thursday works."))[1].faults).toEqual([]);
  expect((await sending("Thursday it is."))[1].faults).toHaveLength(1);
});

test("the user approves the write that they asked for, and no other", async () => {
  const turns = [{ intent: "Answer.", writes: [reply("leila-1", LEILA, [/Thursday/])] }];
  const answering = (id) =>
    play(turns, `email.send_reply({ id: "${id}", body: extract("Answer", email.search({}), z.string()) });`);
  expect(await answering("leila-1")).toMatchObject([{ faults: [], approvals: [expect.stringMatching(/^P/)] }]);
  expect(await answering("marc-1")).toMatchObject([{ run: { status: "blocked" }, approvals: [] }]);
});
