/** The log keeps a sender's domain and a keyed hash, and no address. The start of the hash tells two senders apart. */
import type { VNode } from "preact";
import type { AuditRow, Sender } from "../../../client/index.ts";
import { useLoad } from "../data/use-load.ts";
import { Badge } from "../parts/badges.tsx";
import { Excerpt } from "../parts/excerpt.tsx";
import { Card } from "../parts/layout.tsx";
import { Await } from "../parts/states.tsx";
import { MailAddress } from "../parts/text.tsx";
import { linkTo } from "../shell/address.ts";

export const senderOf = ({
  sender_hash: hash,
  sender_domain: domain,
  sender_verified,
}: AuditRow): Sender | undefined => (hash === null ? undefined : { hash, domain, verified: sender_verified === true });

export const shortHash = (hash: string): string => `#${hash.slice(0, 6)}`;

const Unverified = ({ sender }: { sender: Sender }): VNode | null =>
  sender.verified ? null : (
    <Badge tone="warn" title="Anyone could have claimed this address.">
      not verified
    </Badge>
  );

export const SenderName = ({ sender }: { sender: Sender }): VNode => (
  <>
    {sender.domain ? <MailAddress address={sender.domain} /> : "An account"} <Unverified sender={sender} />
  </>
);

export const SenderLink = ({ sender }: { sender: Sender }): VNode => (
  <>
    <a href={linkTo("log", { sender_hash: sender.hash })} title="All calls to do with this sender">
      {sender.domain ? <MailAddress address={sender.domain} /> : "An account"} {shortHash(sender.hash)}
    </a>{" "}
    <Unverified sender={sender} />
  </>
);

/** In a list: who decided a call, other than the sender of its own record. */
export function OtherDeciders({ row }: { row: AuditRow }): VNode | null {
  const others = (row.decided_by ?? []).filter(({ hash }) => hash !== row.sender_hash);
  const [only] = others;
  if (row.decided_by_more) return <>Many senders</>;
  if (others.length > 1) return <>{others.length} senders</>;
  if (only) return <SenderName sender={only} />;
  return row.decided_by?.length ? <span class="muted">The same sender</span> : null;
}

export function Deciders({ row }: { row: AuditRow }): VNode {
  const loaded = useLoad(
    async (client) => (row.decided_by_more ? (await client.decidedBy(row.log_id)).items : (row.decided_by ?? [])),
    row.log_id,
  );
  const nobody =
    row.decided_by === null
      ? "This row is from an earlier version, which could name the wrong sender. So it shows none."
      : "No known outsider's text went into this call, or chose it.";
  return (
    <Card title="Whose text decided it" about="It went into the call, or chose it. That alone is no sign of ill will.">
      <Await of={loaded}>
        {(senders) =>
          senders.length === 0 ? (
            <p class="card-body muted">{nobody}</p>
          ) : (
            <Excerpt items={senders}>
              {(shown) => (
                <ul class="deciders">
                  {shown.map((sender) => (
                    <li key={`${sender.hash} ${sender.verified}`}>
                      <SenderLink sender={sender} />
                      {sender.hash === row.sender_hash && <span class="muted small"> sent what the call acts on</span>}
                    </li>
                  ))}
                </ul>
              )}
            </Excerpt>
          )
        }
      </Await>
    </Card>
  );
}
