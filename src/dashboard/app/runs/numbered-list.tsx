/** What the runtime vouches for has a line to itself, so that no title or note can pass for it. */
import type { VNode } from "preact";
import type { ListRow } from "../../../client/index.ts";
import { Badge } from "../parts/badges.tsx";
import { Excerpt } from "../parts/excerpt.tsx";
import { MailAddress, Time, Verbatim } from "../parts/text.tsx";

/** A pack may name any field as the date. */
const isInstant = (text: string): boolean => /^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(text) && !Number.isNaN(Date.parse(text));

const Row = ({ row: { number, author, verified, title, date, note } }: { row: ListRow }): VNode => (
  <li class="list-row" value={number}>
    <span class="row-number">{number}</span>
    <div>
      {author && (
        <p class="row-author">
          <Badge tone={verified ? "good" : "warn"}>{verified ? "verified" : "not verified"}</Badge>
          <MailAddress address={author} />
        </p>
      )}
      <p class="value row-title">
        <Verbatim text={title} />
      </p>
      {date && <p class="value muted small">{isInstant(date) ? <Time at={date} /> : <Verbatim text={date} />}</p>}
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
