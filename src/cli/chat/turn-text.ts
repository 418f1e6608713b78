/** A turn's output, writes and ending, as lines for the terminal. */
import type { Call, ListRow, OutputPart } from "../../client/index.ts";
import { DELIVERY_WORDS } from "../../tools/delivery.ts";
import { lines, plainAddress, remark } from "./layout.ts";
import type { Turn } from "./turn.ts";

const INSTANT = /^(\d{4}-\d\d-\d\d)T(\d\d:\d\d)[\d:.]*Z$/;
const FATES = { done: "done", failed: "failed", unknown: "may or may not have been done" } as const;

/** The number, the mark and the author are the runtime's. What is behind a bar is the record's or the extractor's. */
function rowLines({ number, author, verified, title, date, note }: ListRow): string[] {
  const from = author && `${verified ? "verified" : "NOT VERIFIED"}  ${plainAddress(author)}`;
  const isInstant = date !== undefined && INSTANT.test(date);
  const heading = [from, isInstant && date.replace(INSTANT, "$1 $2 UTC")].filter(Boolean).join("  ");
  return [
    ...lines(`${String(number).padStart(3)}. `, heading, "     … "),
    ...lines("     │ ", isInstant || !date ? title : `${title} (${date})`),
    ...(note ? lines("     ┆ Note: ", note, "     ┆ ") : []),
  ];
}

function partLines({ text, trusted, list }: OutputPart): string[] {
  if (list) return list.length > 0 ? list.flatMap(rowLines) : ["  The list is empty."];
  return lines(trusted ? "  " : "  │ ", text);
}

export function audienceText(audience: Call["audience"]): string {
  if (audience === "public") return "ANYONE: this call is public";
  return audience.length > 0 ? audience.map(plainAddress).join(", ") : "nobody but you";
}

function writeLines({ tool, audience, write = "unknown", delivery, notice }: Call): string[] {
  const to = audience.length > 0 ? ` to ${audienceText(audience)}` : "";
  const fate = delivery ? DELIVERY_WORDS[delivery.state] : FATES[write];
  return [...remark(`${tool}${to}: ${fate}.`), ...(notice ? lines("  │ ", notice) : [])];
}

function endingLines({ calls, status, isParked, question, tool_name, blocked_reason, error }: Turn): string[] {
  if (question) return [];
  if (status === "denied") {
    const dropped = calls.filter(({ skipped }) => skipped === "dropped").length;
    const denied = calls.filter(({ skipped }) => skipped === "denied").length;
    if (dropped === 0 && denied <= 1 && !calls.some(isWrite)) return ["Denied."];
    return [`Denied. Calls not made: ${denied} denied${dropped > 0 ? `, and ${dropped} dropped after that` : ""}.`];
  }
  if (status === "cancelled") return ["Cancelled."];
  if (blocked_reason) return remark(`${tool_name} was blocked. ${blocked_reason}`);
  if (isParked) return ["It has not finished."];
  return error ? remark(`That failed: ${error.message} [${error.code}]`) : [];
}

const isWrite = ({ write }: Call): boolean => write !== undefined;
const stands = ({ provisional }: OutputPart): boolean => !provisional;

/** What is new since `before`, the same turn when it parked. */
export function turnLines(turn: Turn, before?: Turn): string[] {
  const output = turn.output.slice(before?.output.filter(stands).length);
  const writes = turn.calls.filter(isWrite).slice(before?.calls.filter(isWrite).length);
  const provisional = turn.isParked ? output.filter((part) => !stands(part)) : [];
  const all = [
    ...output.filter(stands).flatMap(partLines),
    ...(provisional.length > 0 ? ["Only if you approve:", ...provisional.flatMap(partLines)] : []),
    ...writes.flatMap(writeLines),
    ...endingLines(turn),
  ];
  const answer = all.length === 0 && turn.status === "completed" ? ["Done, with nothing to show."] : all;
  return turn.account_notice ? [...answer, ...remark(turn.account_notice)] : answer;
}
