/** A stored reply tells where each mail was when its call ended. The outbox may have moved on since. */
import type { Call, RunReply } from "../../../client/schemas/index.ts";
import { mailboxOf } from "../../../mail/database/keys.ts";
import { noticeOf } from "../../../mail/out/outbox.ts";
import { fatesOf } from "../../../mail/out/review.ts";
import { isUnderWay } from "../../../tools/delivery.ts";
import type { Context } from "../../context.ts";
import type { Owner } from "../../identity/tokens.ts";

export async function withCurrentDeliveries<Reply extends Pick<RunReply, "calls">>(
  { storage }: Context,
  { tenantId, address }: Owner,
  reply: Reply,
): Promise<Reply> {
  const ids = reply.calls.flatMap(({ delivery }) => (delivery?.id && isUnderWay(delivery.state) ? delivery.id : []));
  if (ids.length === 0) return reply;
  const fates = await fatesOf(storage.tenant(tenantId), mailboxOf(tenantId, address), ids);
  const calls = reply.calls.map((call): Call => {
    const fate = fates.get(call.delivery?.id ?? "");
    return fate ? { ...call, delivery: { ...call.delivery, state: fate.state }, notice: noticeOf(fate) } : call;
  });
  return { ...reply, calls };
}
