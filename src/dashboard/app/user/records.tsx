/** What stands behind a call. Who wrote a record has a line to itself, and a sender's chosen name is never shown. */
import type { VNode } from "preact";
import type { Preview, RecordPreview } from "../../../client/index.ts";
import { useAction } from "../data/use-action.ts";
import { Badge } from "../parts/badges.tsx";
import { Button } from "../parts/controls.tsx";
import { Problem } from "../parts/states.tsx";
import { MailAddress, RecordDate, Verbatim } from "../parts/text.tsx";
import { useSession } from "../shell/session.ts";

const Author = ({ author, verified }: { author?: string; verified?: boolean }): VNode | null =>
  author === undefined ? null : (
    <p class="row-author">
      <Badge tone={verified ? "good" : "warn"}>{verified ? "verified" : "not verified"}</Badge>
      <MailAddress address={author} />
    </p>
  );

/** `isOwn` says that the record is in the reader's own mailbox, and so can be fetched whole. */
export function ReferredRecord({ record, isOwn }: { record: RecordPreview; isOwn: boolean }): VNode {
  const { kind = "record", id, title, date, answered } = record;
  const { client } = useSession();
  const fetching = useAction(() => client.message(id as string));
  const whole = fetching.result;
  const [subject, text] = [whole?.subject ?? title, whole?.body ?? record.text];
  const attachments = whole?.attachments.map(({ filename }) => filename) ?? record.attachments ?? [];
  // To move or cancel an event is judged like a reply, but nobody calls it one.
  const name = answered && kind === "mail" ? "The mail that it answers" : `The ${kind}`;
  return (
    <section class="record" aria-label={name}>
      <p class="muted small">
        {name}
        {date && (
          <>
            , of <RecordDate text={date} />
          </>
        )}
      </p>
      <Author {...record} />
      {(subject || text) && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
        <blockquote class="value" tabIndex={0}>
          {subject && (
            <p class="record-title">
              <Verbatim text={subject} />
            </p>
          )}
          {text && <Verbatim text={text} />}
        </blockquote>
      )}
      {attachments.length > 0 && (
        <p class="sentence attached">
          <span class="muted small">Attached</span>
          {attachments.map((filename, index) => (
            <q key={index}>
              <Verbatim text={filename} />
            </q>
          ))}
        </p>
      )}
      {record.cut && !whole && (
        <p class="row muted small">
          Not all of it is shown.
          {isOwn && kind === "mail" && (
            <Button busy={fetching.busy} onClick={fetching.run}>
              Show all of it
            </Button>
          )}
        </p>
      )}
      <Problem error={fetching.error} />
    </section>
  );
}

export function AddressPlace({ place }: { place: Preview["addresses"][number] }): VNode {
  const { kind = "record", excerpt } = place;
  if (!excerpt) return <p class="place doubt">It is not written in the text that the model took it from.</p>;
  return (
    <div class="place">
      <p class="muted small">The model took it from a {kind} that says:</p>
      <blockquote class="value">
        <Verbatim text={excerpt.before} />
        <mark>
          <Verbatim text={excerpt.match} />
        </mark>
        <Verbatim text={excerpt.after} />
      </blockquote>
      <Author {...place} />
    </div>
  );
}
