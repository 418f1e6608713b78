import type { AuditRow, Fate } from "../../../client/index.ts";
import { DELIVERY_WORDS } from "../../../tools/delivery.ts";

/** What became of an audit row's call: for a list, and for the row's own page. */
const FATE_WORDS: Record<Fate, { readonly short: string; readonly long: string }> = {
  made: { short: "Made", long: "The call was made." },
  failed: { short: "Failed", long: "The call was started, and failed." },
  unknown: { short: "May have been made", long: "The call was started. Nobody knows whether it took effect." },
  stopped: { short: "Not made", long: "The call was not made, and nobody could approve it." },
  waiting: { short: "Awaiting a decision", long: "The call has not been made. It waits to be approved or denied." },
  approved: { short: "Approved later", long: "The call was approved later." },
  judged_again: { short: "Judged again", long: "The run came to this call again, and it was judged afresh." },
  denied: { short: "Denied, not made", long: "The call was denied, and was never made." },
  dropped: { short: "Not made", long: "The run ended or took another path, and the call was never made." },
  lapsed: {
    short: "Lapsed, not made",
    long: "The call was never made: its approval expired, or the run was cancelled.",
  },
};

const capitalised = (text: string): string => text.replace(/^./, (first) => first.toUpperCase());

/** For a send, where its mail is says more than that the call was made. */
export function fateInBrief({ fate, delivery }: AuditRow): string | undefined {
  return delivery ? capitalised(DELIVERY_WORDS[delivery]) : fate ? FATE_WORDS[fate].short : undefined;
}

export function fateInFull({ fate, delivery }: AuditRow): string | undefined {
  const where = delivery ? ` The mail: ${DELIVERY_WORDS[delivery]}.` : "";
  return fate ? FATE_WORDS[fate].long + where : undefined;
}
