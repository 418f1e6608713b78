/** What the runtime vouches for has a line to itself, so that no title or note can pass for it. */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ListRow } from "../../../client/index.ts";
import { Badge } from "../parts/badges.tsx";
import { Excerpt } from "../parts/excerpt.tsx";
import { MailAddress, RecordDate, Verbatim } from "../parts/text.tsx";
import { MailDialog } from "./mail-dialog.tsx";

function MailTitle({ id, number, title }: { id: string; number: number; title: string }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="value row-title" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {title.trim() ? <Verbatim text={title} /> : <i>No subject</i>}
      </button>
      {isOpen && <MailDialog id={id} title={`Mail ${number}`} onClose={() => setOpen(false)} />}
    </>
  );
}

const Row = ({ row: { number, kind, id, author, verified, title, date, note } }: { row: ListRow }): VNode => (
  <li class="list-row" value={number}>
    <span class="row-number">{number}</span>
    <div>
      {author && (
        <p class="row-author">
          <Badge tone={verified ? "good" : "warn"}>{verified ? "verified" : "not verified"}</Badge>
          <MailAddress address={author} />
        </p>
      )}
      {kind === "mail" && id ? (
        <MailTitle id={id} number={number} title={title} />
      ) : (
        <p class="value row-title">
          <Verbatim text={title} />
        </p>
      )}
      {date && (
        <p class="value muted small">
          <RecordDate text={date} />
        </p>
      )}
      {note && (
        <p class="value row-note">
          <span class="muted small">Note</span> <Verbatim text={note} />
        </p>
      )}
    </div>
  </li>
);

export function NumberedList({ rows }: { rows: readonly ListRow[] }): VNode {
  if (rows.length === 0) return <p class="muted">The list is empty.</p>;
  return (
    <Excerpt items={rows}>
      {(shown) => (
        <ol>
          {shown.map((row) => (
            <Row key={row.number} row={row} />
          ))}
        </ol>
      )}
    </Excerpt>
  );
}
