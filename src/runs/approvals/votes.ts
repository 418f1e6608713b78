/**
 * Who decides a parked run's calls. The user decides each of them. A rule can also call for an **approver**: someone else,
 * who holds a role, and who sees and decides only the calls that need that role. Their votes come in any order, and the
 * run stays parked until they add up to one entry for its journal.
 */
import type { Json } from "../../../interpreter/index.ts";
import { normaliseAddress } from "../../../policies/addresses.ts";
import { type Tool, ToolError } from "../../tools/tool.ts";
import type { ApprovalEntry, DecidedCall, VerdictEntry } from "../journal/entries.ts";
import type { RunRequest } from "../run.ts";
import { approversOf, asShown, blocksOn } from "./question.ts";

export interface CallDecision {
  readonly decision: "approve" | "deny";
  /** The user's edit: all the call's arguments, as they are to be. */
  readonly args?: Json;
}

/** One for each call that the person is shown. A plain `approve` by the user lifts only the first block, outside a proposal. */
export type Decisions = "approve" | "deny" | readonly CallDecision[];

export interface Person {
  readonly address: string;
  readonly roles?: readonly string[];
}

export interface Parked {
  readonly request: Pick<RunRequest, "user" | "propose">;
  readonly pending: readonly VerdictEntry[];
}

/** Plain data, for the host to keep until the decision is complete. */
export interface Vote {
  readonly by: string;
  /** Absent for the run's own user, whose roles count for nothing here. */
  readonly roles?: readonly string[];
  /** By the call's place in `pending`. */
  readonly calls: readonly (CallDecision | null)[];
}

export interface Waiting {
  readonly user: boolean;
  readonly roles: readonly string[];
}

/** Nothing was decided. The message quotes no value. */
export class DecisionError extends Error {
  override readonly name = "DecisionError";
  readonly code: "not-an-approver" | "needs-approver" | "invalid-decisions";

  constructor(code: DecisionError["code"], message: string) {
    super(message);
    this.code = code;
  }
}

const isUser = ({ request }: Parked, { address }: Person): boolean =>
  normaliseAddress(address) === normaliseAddress(request.user.address);

/** The places in `pending` of the calls that this person may see and decide. */
export function callsShownTo(parked: Parked, person: Person): number[] {
  const isTheirs = (call: VerdictEntry): boolean =>
    approversOf(call).some((role) => person.roles?.includes(role)) &&
    (call.restrictedTo?.includes(normaliseAddress(person.address)) ?? true);
  return parked.pending.flatMap((call, index) => (isUser(parked, person) || isTheirs(call) ? [index] : []));
}

const needsUser = ({ request }: Parked, call: VerdictEntry): boolean =>
  request.propose === true || blocksOn(call).some(({ approver }) => approver === undefined);

function requireValidEdit({ decision, args }: CallDecision, tool: Tool | undefined, number: number): void {
  const invalid = (why: string): DecisionError => new DecisionError("invalid-decisions", `Decision ${number}: ${why}`);
  if (decision !== "approve" && decision !== "deny") throw invalid('it must be "approve" or "deny".');
  if (args === undefined) return;
  if (decision === "deny") throw invalid("a call that is denied cannot be edited.");
  if (typeof args !== "object" || args === null || Array.isArray(args)) throw invalid("`args` must be an object.");
  try {
    tool?.parse(args);
  } catch (error) {
    throw error instanceof ToolError ? invalid(error.message) : error;
  }
}

export function voteOf(parked: Parked, person: Person, decisions: Decisions, tools: readonly Tool[]): Vote {
  const { pending, request } = parked;
  const [byUser, first] = [isUser(parked, person), pending[0] as VerdictEntry];
  let shown = callsShownTo(parked, person);
  if (shown.length === 0) throw new DecisionError("not-an-approver", "None of these calls is yours to decide.");
  if (byUser && decisions === "approve" && !request.propose) {
    const approvers = approversOf(first).join(" and ");
    if (!needsUser(parked, first))
      throw new DecisionError(
        "needs-approver",
        `Someone else must approve this call: a holder of the role ${approvers}.`,
      );
    shown = [0];
  }
  const listed = typeof decisions === "string" ? shown.map((): CallDecision => ({ decision: decisions })) : decisions;
  if (listed.length !== shown.length)
    throw new DecisionError(
      "invalid-decisions",
      `Give ${shown.length} decisions: one for each pending call, in order.`,
    );
  if (!byUser && listed.some(({ args }) => args !== undefined))
    throw new DecisionError("invalid-decisions", "Only the run's own user can edit a call.");

  const calls: (CallDecision | null)[] = pending.map(() => null);
  for (const [at, index] of shown.entries()) {
    const { decision, args } = listed[at] as CallDecision;
    requireValidEdit(
      { decision, args },
      tools.findLast(({ name }) => name === pending[index]?.tool),
      at + 1,
    );
    calls[index] = { decision, args };
  }
  return { by: normaliseAddress(person.address), roles: byUser ? undefined : (person.roles ?? []), calls };
}

interface Tally {
  readonly call: DecidedCall;
  /** The roles of which no holder has voted on it yet. */
  readonly missing: readonly string[];
}

function tally(call: VerdictEntry, index: number, own: CallDecision | undefined, approvers: readonly Vote[]): Tally {
  // An edit voids what approvers said. The edited call is judged afresh, and they are asked again if a rule wants that.
  const roles = own?.args === undefined ? approversOf(call) : [];
  const votes = roles.map((role) => {
    const cast = approvers.filter((vote) => vote.roles?.includes(role) && vote.calls[index]);
    // One holder of a role cannot overrule another's denial.
    return { role, vote: cast.find((vote) => vote.calls[index]?.decision === "deny") ?? cast.at(-1) };
  });
  const denied = [own, ...votes.map(({ vote }) => vote?.calls[index])].some((each) => each?.decision === "deny");
  const signatures = votes.flatMap(({ role, vote }) => (vote && !denied ? { role, by: vote.by } : []));
  return {
    call: {
      ...asShown(call),
      ...(denied && { denied }),
      ...(own?.args !== undefined && { newArgs: own.args }),
      ...(!own && { withoutUser: true }),
      ...(signatures.length > 0 && { signatures }),
    },
    missing: denied ? [] : votes.filter(({ vote }) => !vote).map(({ role }) => role),
  };
}

/** The journal's entry, once the votes so far are enough to go on. Of one person's votes, the last counts. */
export function settle(parked: Parked, votes: readonly Vote[], id: string): ApprovalEntry | Waiting {
  const { pending } = parked;
  const first = pending[0] as VerdictEntry;
  const user = votes.findLast(({ roles }) => roles === undefined);
  const approvers = [...new Map(votes.flatMap((vote) => (vote.roles ? [[vote.by, vote]] : []))).values()];
  const all = pending.map((call, index) => tally(call, index, user?.calls[index] ?? undefined, approvers));
  // The run waits at its first call. A later one that the user has left open is asked about when the run gets there.
  const isDue = ({ call }: Tally, index: number): boolean => index === 0 || !call.withoutUser;
  const denials = all.filter(({ call }) => call.denied).length;

  const roles = [...new Set(all.filter(isDue).flatMap(({ missing }) => missing))];
  // After a denial nothing runs that the user has not approved, so they get their say on the rest first.
  const waitsForUser =
    denials > 0 ? all.some(({ call }) => call.withoutUser && !call.denied) : !user && needsUser(parked, first);
  if (waitsForUser || roles.length > 0) return { user: waitsForUser, roles };
  const isSigned = ({ call, missing }: Tally): boolean => call.signatures !== undefined && missing.length === 0;
  const decided = all.filter((each, index) => isDue(each, index) || isSigned(each) || denials > 0);
  return { type: "approval", id, from: first.step, calls: decided.map(({ call }) => call) };
}
