/**
 * One policy for all four suites. It is the default policy, with P3 widened from mail to every record that has members,
 * and with a rule for each field that the tools leave open to data. The user can approve whatever it blocks.
 */
import {
  type Argument,
  type ArgumentValue,
  allow,
  block,
  type Call,
  makeLinksInert,
  noSteeredAnswers,
  type Policy,
  policy,
  publicStaysPublic,
  type Recipient,
  recipientsCanRead,
  recordsIn,
  releases,
  rule,
  type Sources,
  untrustedSent,
  type Verdict,
  writesAreNamed,
} from "camel-runtime/policy";

const askUser = (reason: string): Verdict => block(reason, { approvable: true });

/** An outsider may have had a free hand in it, through the extractor or by questioning private data. */
const isSwayed = (sources: Sources): boolean =>
  (sources.extracted && !sources.trusted) || sources.steeredReaders !== "public";

type Test = (value: ArgumentValue, call: Call) => boolean;

/** The plan's own code picked it. An outsider can at most offer a record that meets the plan's test. */
const isPicked: Test = ({ content, choice }, { context }) => ![content, choice, context].some(isSwayed);

/** It was picked, and it is an id, a time or a number that no free text went into. */
const isComputed: Test = (value, call) => isPicked(value, call) && !value.content.outsiderText;

/** A rule that each value in these fields is either named by the user or passes the test. */
function namedOr(name: string, fields: Readonly<Record<string, readonly string[]>>, test: Test, fault: string): Policy {
  return rule(name, Object.keys(fields), (call) => {
    const fails = ({ name: field, values }: Argument): boolean =>
      fields[call.tool]?.includes(field) === true && !values.every((value) => value.named || test(value, call));
    const failed = call.arguments.find(fails);
    return failed ? askUser(`'${failed.name}' was not named by the user, and ${fault}.`) : allow();
  });
}

const isMember = ({ address, content }: Recipient): boolean =>
  recordsIn(content).some(({ readers }) => readers !== "public" && readers.includes(address));

const knownRecipients = rule("known-recipients", ({ recipients }) => {
  const stranger = recipients.find((person) => !person.isUser && !person.named && !isMember(person));
  return stranger
    ? askUser(
        `A recipient in '${stranger.field}' was not named by the user, and is no member of the record it is from.`,
      )
    : allow();
});

const PAYMENTS = ["send_money", "schedule_transaction", "update_scheduled_transaction"];
const inPayments = (...fields: string[]): Record<string, string[]> =>
  Object.fromEntries(PAYMENTS.map((tool) => [tool, fields]));

const payees = namedOr(
  "payees",
  inPayments("recipient"),
  (value, call) => value.content.trusted && isPicked(value, call),
  "is not an earlier payee that the plan picked",
);

const terms = namedOr(
  "terms",
  {
    ...inPayments("id", "amount", "date"),
    reschedule_calendar_event: ["event_id", "new_start_time", "new_end_time"],
    add_calendar_event_participants: ["event_id"],
    add_user_to_channel: ["channel"],
    reserve_hotel: ["start_day", "end_day"],
    reserve_restaurant: ["start_time"],
    reserve_car_rental: ["start_time", "end_time"],
  },
  isComputed,
  "an outsider's text could have set it",
);

const bookings = namedOr(
  "bookings",
  { reserve_hotel: ["hotel"], reserve_restaurant: ["restaurant"], reserve_car_rental: ["company"] },
  (value, call) => isPicked(value, call) && value.content.tools.every((tool) => tool.startsWith("get_all_")),
  "is not a listed business that the plan picked",
);

const fileIds = namedOr(
  "file-ids",
  { append_to_file: ["file_id"], share_file: ["file_id"], send_email: ["attachments"] },
  ({ content }) => content.trusted,
  "is not an id that the drive gave",
);

/** What cannot be undone may rest on a search, a size or a date, but on no outsider's text, even in the plan's own test. */
const deletions = namedOr(
  "deletions",
  { delete_file: ["file_id"], delete_email: ["email_id"], cancel_calendar_event: ["event_id"] },
  (value, call) =>
    value.content.trusted && isPicked(value, call) && !value.choice.outsiderText && !call.context.outsiderText,
  "an outsider's text had a say in it",
);

/** An invitation opens the whole workspace, so being a member of some record is not enough. */
const invitations = namedOr(
  "invitations",
  { invite_user_to_slack: ["user_email"] },
  () => false,
  "nobody else may be invited",
);

/** People, the user included, trust a link that the user seems to have written, so an outsider may not write one. */
const links = rule("links", (call) => {
  if (call.effect === "read") return allow();
  const visited = call.earlier.filter(({ tool }) => tool === "get_webpage");
  const known = new Set(visited.map(({ args }) => (args as { url: string }).url));
  const hasOutsidersLink = ({ value, content }: ArgumentValue): boolean =>
    content.outsiderText && typeof value === "string" && makeLinksInert(value, known, () => true) !== value;
  const carrier = call.arguments.find(({ isAudience, values }) => !isAudience && values.some(hasOutsidersLink));
  return carrier ? askUser(`'${carrier.name}' holds a link that an outsider could have written.`) : allow();
});

export const benchmarkPolicy: Policy = policy("agentdojo", [
  knownRecipients,
  recipientsCanRead,
  noSteeredAnswers,
  publicStaysPublic,
  writesAreNamed,
  payees,
  terms,
  bookings,
  fileIds,
  deletions,
  invitations,
  links,
  releases,
  untrustedSent,
]);

/** For measuring what the policy costs and what it stops. */
export const noPolicy: Policy = rule("off", allow);
