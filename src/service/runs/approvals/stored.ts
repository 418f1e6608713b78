/** An approval's row: what a parked run asks, and the votes on it so far. Both hold values, so both are encrypted. */
import { isLimit, type Question } from "../../../runs/approvals/question.ts";
import { callsShownTo, type Parked, type Person, type Vote } from "../../../runs/approvals/votes.ts";
import { unpackList } from "../../../runs/journal/packing.ts";
import type { RunRequest } from "../../../runs/run.ts";
import type { Caller } from "../../identity/tokens.ts";
import type { Vault } from "../../keys/keyring.ts";
import { requestOf, type StoredRequest } from "../persistence/records.ts";

export interface SealedApproval {
  readonly approval_id: string;
  readonly plan_id: string;
  readonly user_address: string;
  readonly calls: Buffer;
  readonly votes: Buffer | null;
  readonly request: Buffer;
}

/** For a question about a limit, `pending` is empty. */
export interface OpenApproval extends Parked {
  readonly request: RunRequest;
  readonly question: Question;
  readonly votes: readonly Vote[];
}

export function openApproval(vault: Vault, row: SealedApproval): OpenApproval {
  const packed = vault.open<Question>(`approval ${row.approval_id}`, row.calls);
  const question = isLimit(packed) ? packed : unpackList(packed);
  return {
    request: (requestOf(vault, row) as StoredRequest).request,
    question,
    pending: isLimit(question) ? [] : question,
    votes: row.votes ? vault.open(`votes ${row.approval_id}`, row.votes) : [],
  };
}

export const sealVotes = (vault: Vault, approvalId: string, votes: readonly Vote[]): Buffer =>
  vault.seal(`votes ${approvalId}`, votes);

/** SQL for who may see an approval: its user's address, and its approvers' roles. No role looks like an address. */
export const DECIDERS = "array_append(approvers, user_address)";

export const asDecider = ({ address, roles = [] }: Caller): string[] => [address, ...roles];

export const callsOf = (approval: OpenApproval, person: Person): Parked["pending"] =>
  callsShownTo(approval, person).flatMap((index) => approval.pending[index] ?? []);
