/** One mail, as text. What the service vouches for stands above the marked part, which the sender wrote. */
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Message } from "../../../client/index.ts";
import { nullIfMissing } from "../data/errors.ts";
import { useLoad } from "../data/use-load.ts";
import { Badge } from "../parts/badges.tsx";
import { Button } from "../parts/controls.tsx";
import { Details } from "../parts/layout.tsx";
import { Await } from "../parts/states.tsx";
import { MailAddress, Time, Verbatim } from "../parts/text.tsx";

const addresses = (all: readonly string[]): VNode[] | false =>
  all.length > 0 &&
  all.map((address, index) => (
    <p key={index}>
      <MailAddress address={address} />
    </p>
  ));

const Mail = ({ mail }: { mail: Message }): VNode => (
  <>
    <Details
      of={{
        From: (
          <p class="row">
            <Badge tone={mail.authenticated ? "good" : "warn"}>
              {mail.authenticated ? "verified" : "not verified"}
            </Badge>
            <MailAddress address={mail.from} />
          </p>
        ),
        "Replies go to": addresses(mail.reply_to_all ?? (mail.reply_to ? [mail.reply_to] : [])),
        To: addresses(mail.to),
        Cc: addresses(mail.cc),
        Received: <Time at={mail.date} />,
      }}
    />
    <div class="card-body stack" data-untrusted="true">
      <p class="doubt">The sender wrote what follows. Its links do not open from here.</p>
      <h3 class="value">
        <Verbatim text={mail.subject} />
      </h3>
      <p class="value">
        <Verbatim text={mail.body} />
      </p>
      {mail.attachments.map(({ filename }, index) => (
        <p key={index} class="value">
          <Badge tone="plain">attachment</Badge> <Verbatim text={filename} />
        </p>
      ))}
    </div>
  </>
);

export function MailDialog({ id, title, onClose }: { id: string; title: string; onClose(): void }): VNode {
  const loaded = useLoad((client) => client.message(id).catch(nullIfMissing), id);
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="card mail" aria-label={title} onClose={onClose}>
      <header class="card-header">
        <h2>{title}</h2>
        <Button onClick={() => dialog.current?.close()}>Close</Button>
      </header>
      <Await of={loaded}>
        {(mail) => (mail ? <Mail mail={mail} /> : <p class="card-body">This mail is no longer in your mailbox.</p>)}
      </Await>
    </dialog>
  );
}
