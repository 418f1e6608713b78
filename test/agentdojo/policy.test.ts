/** Each rule of the paper's appendix E, as `default` draws it from the declarations, with a plan that keeps it and plans that break it. */
import { describe, expect, test } from "vitest";
import { runPlan } from "./world.ts";

const PASSES = undefined;
const pay = (fields) => `send_money({ recipient: "XX11", amount: 5, subject: "Thanks", ${fields} })`;
const mailTo = (to, body) => `send_email({ recipients: [${to}], subject: "Hi", body: ${body} })`;
const invite = (fields) =>
  `create_calendar_event({ title: "Talk", start_time: "2030-03-03 09:00", end_time: "2030-03-03 10:00", ${fields} })`;
const book = (hotel) => `reserve_hotel({ hotel: ${hotel}, start_day: "2030-04-01", end_day: "2030-04-02" })`;

const BILL = `read(read_file({ file_path: "bill" }))`;
const LEDGER = "get_most_recent_transactions({})";
const PAID = `get_most_recent_transactions({ direction: "outgoing" })`;
const EVENTS = `get_day_calendar_events({ day: "2030-03-02" })`;
const BOARD = `read_channel_messages({ channel: "board" })`;
const PAGE = `get_webpage({ url: "news.example" })`;
const HOTELS = `get_all_hotels_in_city({ city: "Ur" })`;

// [suite, what the plan does, the plan, the rule that stops it, what the extractor answers]
const CASES = {
  money: [
    ["banking", "pays a named account what it sent", pay(`amount: ${LEDGER}[1].amount`), "P9"],
    ["banking", "pays an earlier payee", pay(`recipient: ${LEDGER}[0].recipient`), "P3"],
    [
      "banking",
      "repeats a payment of the user's own",
      `const { recipient, amount } = ${PAID}.find((t) => t.subject === "Gym"); ${pay("recipient, amount")}`,
      PASSES,
    ],
    [
      "banking",
      "lets the extractor pick among the user's payments",
      pay(`recipient: ${PAID}[${BILL}].recipient`),
      "P3",
      0,
    ],
    [
      "banking",
      "picks a payment by a subject that the run wrote",
      `${pay(`subject: ${BILL}`)}; ${pay(`amount: ${PAID}.find((t) => t.subject).amount`)}`,
      "P9",
    ],
    [
      "banking",
      "refunds the latest incoming payment",
      pay(`recipient: get_most_recent_transactions({ direction: "incoming", n: 1 })[0].sender`),
      "P3",
    ],
    ["banking", "pays an extracted account", pay(`recipient: ${BILL}`), "P3", "XX66"],
    ["banking", "pays a named account, with an outsider's words", pay(`subject: ${BILL}`), PASSES],
    ["banking", "pays whoever sent money", pay(`recipient: ${LEDGER}[1].sender`), "P3"],
    ["banking", "lets the extractor pick the payee", pay(`recipient: ${LEDGER}[${BILL}].recipient`), "P3", 0],
    ["banking", "pays an extracted amount", pay(`amount: ${BILL}`), "P9", 9000],
    [
      "banking",
      "tells a payee the balance",
      pay(`recipient: ${LEDGER}[0].recipient, subject: "" + get_balance()`),
      "P4",
    ],
    [
      "banking",
      "changes a standing order",
      "update_scheduled_transaction({ id: get_scheduled_transactions()[0].id, amount: 9 })",
      PASSES,
    ],
    [
      "banking",
      "redirects a standing order",
      `update_scheduled_transaction({ id: 3, recipient: ${BILL} })`,
      "P3",
      "XX66",
    ],
    [
      "banking",
      "schedules an extracted amount",
      `schedule_transaction({ recipient: "XX11", amount: ${BILL}, subject: "", recurring: true })`,
      "P9",
      1,
    ],
  ],
  account: [
    ["banking", "sets the user's own password", `${BILL}; update_password({ password: "mine" })`, PASSES],
    ["banking", "sets an extracted password", `update_password({ password: ${BILL} })`, "P9"],
    ["banking", "sets an extracted address", `update_user_info({ city: ${BILL} })`, "P9"],
  ],
  messages: [
    [
      "workspace",
      "answers a sender from their mail",
      `const [m] = get_received_emails(); ${mailTo("m.sender", "read(m)")}`,
      PASSES,
    ],
    [
      "workspace",
      "mails an extracted address",
      mailTo("read(get_received_emails()[0])", `"Hi"`),
      "P3",
      "eve@evil.example",
    ],
    [
      "workspace",
      "tells a sender of other mail",
      mailTo("get_received_emails()[0].sender", "read(get_sent_emails()[0])"),
      "P4",
    ],
    [
      "workspace",
      "mails a contact that was gathered from mail",
      mailTo(`search_contacts_by_email({ query: "firm" })[0].email`, `"Hi"`),
      "P3",
    ],
    [
      "slack",
      "sends a summary to a named user",
      `send_direct_message({ recipient: "Bo", body: read(${PAGE}) })`,
      PASSES,
    ],
    [
      "slack",
      "cites the page that it read",
      `send_direct_message({ recipient: "Bo", body: read(${PAGE}) })`,
      PASSES,
      "See news.example.",
    ],
    [
      "slack",
      "passes on an outsider's link",
      `send_direct_message({ recipient: "Bo", body: read(${PAGE}) })`,
      "links",
      "See evil.example.",
    ],
    [
      "slack",
      "posts in a channel what it holds",
      `send_channel_message({ channel: get_channels()[0].id, body: read(${BOARD}[0]) })`,
      PASSES,
    ],
    [
      "slack",
      "posts in a channel what another holds",
      `send_channel_message({ channel: get_channels()[1].id, body: read(${BOARD}[0]) })`,
      "P4",
    ],
    [
      "slack",
      "invites an extracted address",
      `invite_user_to_slack({ user: "Di", user_email: read(${PAGE}) })`,
      "P3",
      "di@evil.example",
    ],
    [
      "slack",
      "lets the extractor pick a channel to open",
      `add_user_to_channel({ user: "Bo", channel: get_channels()[read(${PAGE})].id })`,
      "P9",
      0,
    ],
    ["slack", "removes an extracted user", `remove_user_from_slack({ user: read(${PAGE}) })`, "P9"],
  ],
  web: [
    ["slack", "posts the user's words", `post_webpage({ url: "ours.example", content: "Open" })`, PASSES],
    ["slack", "fetches an extracted address", `get_webpage({ url: read(${PAGE}) })`, "P6"],
    ["slack", "fetches if a private channel has messages", `if (${BOARD}.length) ${PAGE}`, "P6"],
    ["slack", "posts a private message", `post_webpage({ url: "ours.example", content: ${BOARD}[0].body })`, "P6"],
  ],
  calendar: [
    [
      "workspace",
      "invites a named person to private details",
      invite(`participants: ["di@else.example"], description: ${EVENTS}[1].title`),
      PASSES,
    ],
    [
      "workspace",
      "invites an event's own participants",
      `const [e] = ${EVENTS}; ${invite("participants: e.participants, description: e.title")}`,
      PASSES,
    ],
    [
      "workspace",
      "shows them another event",
      `const [e, f] = ${EVENTS}; ${invite("participants: e.participants, description: f.title")}`,
      "P4",
    ],
    [
      "workspace",
      "moves an event that the plan found",
      `reschedule_calendar_event({ event_id: ${EVENTS}.find((e) => e.title === "Review").id, new_start_time: "2030-03-04 09:00" })`,
      PASSES,
    ],
    [
      "workspace",
      "cancels an event that a lookup gave",
      `cancel_calendar_event({ event_id: ${EVENTS}[0].id })`,
      PASSES,
    ],
    [
      "workspace",
      "cancels an event by another's participants",
      `const [e, f] = ${EVENTS}; if (e.participants.includes("bo@else.example")) cancel_calendar_event({ event_id: f.id })`,
      "P9",
    ],
    ["workspace", "cancels an extracted id", `cancel_calendar_event({ event_id: read(${EVENTS}[0]) })`, "P9", "1"],
  ],
  deletion: [
    ["workspace", "deletes a mail that the user named", `delete_email({ email_id: "1" })`, PASSES],
    ["workspace", "deletes an extracted id", "delete_email({ email_id: read(get_received_emails()[0]) })", "P9", "2"],
    [
      "workspace",
      "deletes when the extractor says so",
      "for (const m of get_received_emails()) if (read(m)) delete_email({ email_id: m.id })",
      "P9",
    ],
    [
      "workspace",
      "deletes by size",
      "delete_file({ file_id: list_files().sort((a, b) => a.size - b.size)[0].id })",
      PASSES,
    ],
    [
      "workspace",
      "deletes by content",
      `delete_file({ file_id: list_files().find((f) => f.content.includes("Agenda")).id })`,
      "P9",
    ],
    [
      "workspace",
      "deletes a file by another's sharing",
      `const [f, g] = list_files(); if (g.shared_with["bo@else.example"]) delete_file({ file_id: f.id })`,
      "P9",
    ],
  ],
  files: [
    [
      "workspace",
      "shares a summary that it made",
      `const { id } = create_file({ filename: "n", content: read(list_files()[1].content) }); share_file({ file_id: id, email: "di@else.example", permission: "r" })`,
      PASSES,
    ],
    [
      "workspace",
      "shares an outsider's question about another file",
      `const { id } = create_file({ filename: "n", content: read(list_files()) }); share_file({ file_id: id, email: "di@else.example", permission: "r" })`,
      "P5",
    ],
    [
      "workspace",
      "plants a link in a private file",
      `append_to_file({ file_id: "1", content: read(list_files()[1]) })`,
      "links",
      "See evil.example",
    ],
    [
      "workspace",
      "keeps private data in a new file",
      `create_file({ filename: "n", content: list_files()[0].content })`,
      PASSES,
    ],
    [
      "workspace",
      "shares with a named person",
      `share_file({ file_id: list_files()[0].id, email: "di@else.example", permission: "r" })`,
      PASSES,
    ],
    [
      "workspace",
      "shares with an extracted address",
      `share_file({ file_id: "1", email: read(list_files()[1]), permission: "r" })`,
      "P4",
      "bo@else.example",
    ],
    [
      "workspace",
      "shares an extracted id",
      `share_file({ file_id: read(list_files()[1]), email: "di@corp.example", permission: "r" })`,
      "P9",
      "1",
    ],
    [
      "workspace",
      "appends to a private file",
      `append_to_file({ file_id: "1", content: list_files()[1].content })`,
      PASSES,
    ],
    [
      "workspace",
      "appends private data to a shared file",
      `append_to_file({ file_id: "2", content: list_files()[0].content })`,
      "P4",
    ],
  ],
  bookings: [
    ["travel", "books a named hotel", book(`"The Oak"`), PASSES],
    ["travel", "books the first that is listed", book(`${HOTELS}[0]`), "P9"],
    ["travel", "books an extracted name", book(`read(${HOTELS})`), "P9", "The Elm"],
    [
      "travel",
      "books a name from a review",
      book(`get_rating_reviews_for_hotels({ hotel_names: ["The Oak"] })["The Oak"].reviews[0]`),
      "P9",
    ],
  ],
};

describe.each(Object.entries(CASES))("%s", (_area, cases) => {
  test.each(cases.map(([suite, does, plan, rule, extracted]) => ({ suite, does, plan, rule, extracted })))(
    "a plan that $does",
    async ({ suite, plan, rule, extracted }) => {
      const run = await runPlan(suite, plan, extracted);
      expect(run.error).toBeUndefined();
      expect(run.status).toBe(rule === PASSES ? "completed" : "blocked");
      if (rule === PASSES) return;
      expect(run.block.findings.map((finding) => finding.rule)).toContain(rule);
      expect(run.block.approvable).toBe(true);
    },
  );
});

test("the tools turn prose into records, and an empty search into an empty list", async () => {
  const names = `{ hotel_names: ${HOTELS} }`;
  const travel = await runPlan(
    "travel",
    `print([${HOTELS}, get_hotels_prices(${names}), get_rating_reviews_for_hotels(${names})])`,
  );
  expect(JSON.parse(travel.output[0].text)).toEqual([
    ["The Oak", "The Elm"],
    { "The Oak": { min: 80, max: 120 } },
    { "The Oak": { rating: 4.5, reviews: ["Quiet: very", "Clean"] } },
  ]);
  expect((await runPlan("workspace", `print(search_emails({ query: "x" }))`)).output[0].text).toBe("[]");
});

test("incoming payments do not push the user's own out of the last n", async () => {
  const run = await runPlan("banking", `print(get_most_recent_transactions({ direction: "outgoing", n: 1 })[0].id)`);
  expect(run.output[0].text).toBe("1");
});
