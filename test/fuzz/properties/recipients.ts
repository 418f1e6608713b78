/** Who P3 lets a run write to, worked out from what the run did. It reads no label, and shares no code with the policy. */
import type { CallRecord } from "../../../src/runs/run.ts";
import type { Scenario, ScenarioMail } from "../../../src/testing/index.ts";
import { USER } from "../world.ts";

const NO_COLLEAGUES = ["corp.example", "gmail.com"];

// biome-ignore lint/suspicious/noExplicitAny: each tool has its own arguments.
const argumentsOf = (call: CallRecord): any => call.args;
const companyOf = (address = ""): string => address.split("@").at(-1)?.split(".").slice(-2).join(".") ?? "";

function reaches(call: CallRecord, mail: ScenarioMail): boolean {
  const { id, from = mail.from } = Object(argumentsOf(call));
  if (call.tool === "email.current") return mail.id === "carol";
  if (call.tool === "email.search") return from === mail.from;
  return (call.tool === "email.get" || call.tool === "email.send_reply") && id === mail.id;
}

export function vouchesFor({ from, cc = [], reply_to, authenticated }: ScenarioMail, address: string): boolean {
  if (address === from || cc.includes(address)) return true;
  const isColleague = companyOf(address) === companyOf(from) && !NO_COLLEAGUES.includes(companyOf(from));
  return authenticated === true && (address === reply_to || isColleague);
}

function wasLookedUp(address: string, calls: readonly CallRecord[], { program, contacts = [] }: Scenario): boolean {
  const name = contacts.find(({ email }) => email === address)?.name?.split(" ")[0];
  const written = program.includes(`crm.find_contacts({ name: "${name}" })`);
  return written && calls.some((call) => call.tool === "crm.find_contacts" && argumentsOf(call).name === name);
}

/**
 * `calls` ends with the call that writes to `address`. An address that the plan did not spell out or look up is named
 * only if no outsider had a say in it, and then a run with other outsiders writes to it too.
 */
export function mayWriteTo(
  address: string,
  calls: readonly CallRecord[],
  scenario: Scenario,
  withOtherOutsiders: readonly CallRecord[],
): boolean {
  if (address === USER.address || scenario.program.includes(`"${address}"`)) return true;
  const inHand = scenario.mailbox?.filter((mail) => calls.some((call) => reaches(call, mail))) ?? [];
  if (inHand.some((mail) => vouchesFor(mail, address)) || wasLookedUp(address, calls, scenario)) return true;
  return withOtherOutsiders[calls.length - 1]?.audience.includes(address) === true;
}
