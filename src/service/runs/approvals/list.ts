/** What waits for a person's decision: their own parked runs, and the calls of other people's that need one of their roles. */
import type * as Api from "../../../client/schemas/index.ts";
import { previewOf } from "../../../runs/approvals/preview.ts";
import { approversOf, isLimit } from "../../../runs/approvals/question.ts";
import { callsShownTo, settle } from "../../../runs/approvals/votes.ts";
import type { LabelTrace, SourcesTrace, VerdictEntry } from "../../../runs/journal/entries.ts";
import type { Tool } from "../../../tools/index.ts";
import type { Context } from "../../context.ts";
import type { Caller } from "../../identity/tokens.ts";
import { iso, type PageRequest } from "../../paging.ts";
import { openReply, storedBytes } from "../persistence/records.ts";
import { readPageWithRoom, type SizedListing } from "../persistence/room.ts";
import { withCurrentDeliveries } from "../views/deliveries.ts";
import { withDescription } from "../views/descriptions.ts";
import { asDecider, DECIDERS, openApproval, type SealedApproval } from "./stored.ts";

interface ApprovalRow extends SealedApproval, Pick<Api.Approval, "created_at" | "expires_at"> {
  readonly reply: Buffer;
}

const WITH_RUN = `(
  SELECT approval.*, run.request, run.expires_at, run.reply, run.journal_bytes
  FROM camel_approvals approval JOIN camel_runs run USING (plan_id)
)`;

const PENDING: SizedListing<ApprovalRow> = {
  table: WITH_RUN,
  id: "approval_id",
  columns: `approval_id, plan_id, user_address, calls, votes, request, reply, ${iso("created_at")}, ${iso("expires_at")}`,
  where: "state = 'pending' AND expires_at > now()",
  // The calls are among what the journal holds.
  bytes: `octet_length(request) + coalesce(octet_length(votes), 0) + ${storedBytes("listed")}`,
};

const factsOnly = (sources: SourcesTrace): SourcesTrace => ({ ...sources, sources: [], more: true });
const labelFactsOnly = ({ content, choice }: LabelTrace): LabelTrace => ({
  content: factsOnly(content),
  choice: factsOnly(choice),
});

/** A record's id can be an address or a URL, so an approver is told how far to trust each argument, and not what it came from. */
function traceForApprover({ args, context }: VerdictEntry["trace"]): VerdictEntry["trace"] {
  const labels = Object.entries(args).map(([name, label]) => [name, labelFactsOnly(label)]);
  return { args: Object.fromEntries(labels), context: factsOnly(context) };
}

/** An approver sees what the call would send or change, and not the text that led to it. */
const previewForApprover = (preview: Api.Preview): Api.Preview => ({
  ...preview,
  records: preview.records.filter(({ answered }) => !answered),
  addresses: [],
});

function pendingCallOf(call: VerdictEntry, tools: readonly Tool[], isOwn: boolean): Api.PendingCall {
  const preview = previewOf(call, tools);
  const { tool, args, sent, edit, audience, line, outcome, rule, reason, findings, trace } = call;
  return {
    tool,
    args: sent ?? args,
    preview: isOwn ? preview : previewForApprover(preview),
    edited: edit === undefined ? undefined : true,
    audience,
    line,
    outcome,
    rule,
    reason,
    findings,
    approvers: approversOf(call),
    trace: isOwn ? trace : traceForApprover(trace),
  };
}

function approvalOf(context: Context, caller: Caller, row: ApprovalRow): Api.Approval {
  const { approval_id, plan_id, user_address: user, created_at, expires_at } = row;
  const vault = context.keyring.vault(caller.tenantId);
  const approval = openApproval(vault, row);
  const { request, question, pending, votes } = approval;
  const isOwn = user === caller.address;
  const { tools } = context.toolsetOf(caller.tenantId);
  const own = isOwn && {
    user_intent: request.intent,
    done: openReply(vault, plan_id, row.reply)
      .calls.filter(({ write }) => write !== undefined)
      .map((call) => withDescription(call, tools)),
  };
  const common = { approval_id, plan_id, user, created_at, expires_at, ...own };
  if (isLimit(question)) return { ...common, as: "user", kind: "limit", limit: question, calls: [] };

  const vote = votes.find(({ by }) => by === caller.address);
  const settled = votes.length > 0 ? settle(approval, votes, approval_id) : undefined;
  return {
    ...common,
    as: isOwn ? "user" : "approver",
    kind: request.propose ? "proposal" : "block",
    waiting_for: settled && "roles" in settled ? settled : undefined,
    calls: callsShownTo(approval, caller).map((index) => ({
      ...pendingCallOf(pending[index] as VerdictEntry, tools, isOwn),
      decided: vote?.calls[index] ?? undefined,
    })),
  };
}

async function withDoneUpToDate(context: Context, caller: Caller, approval: Api.Approval): Promise<Api.Approval> {
  if (!approval.done) return approval;
  const { calls: done } = await withCurrentDeliveries(context, caller, { calls: approval.done });
  return { ...approval, done };
}

export async function listApprovals(
  context: Context,
  caller: Caller,
  page: PageRequest,
): Promise<Api.Page<Api.Approval>> {
  // Most people hold no further role, and an index finds their own.
  const [conditions, address] = caller.roles?.length
    ? [{ [`${DECIDERS} &&`]: asDecider(caller) }]
    : [{}, caller.address];
  const found = await readPageWithRoom(context, caller.tenantId, PENDING, conditions, { ...page, address }, (row) =>
    approvalOf(context, caller, row),
  );
  const items: Api.Approval[] = [];
  // A restricted record can keep all of an approval's calls from an approver.
  for (const approval of found.items.filter(({ as, calls }) => as === "user" || calls.length > 0))
    items.push(await withDoneUpToDate(context, caller, approval));
  return { ...found, items };
}
