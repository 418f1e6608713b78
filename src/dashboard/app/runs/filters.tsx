/** The list's filters. The address holds them as the form shows them, with whole days in the browser's zone. */
import type { VNode } from "preact";
import type { RunQuery, RunStatus } from "../../../client/index.ts";
import { type FormValues, onSubmit } from "../data/forms.ts";
import { Button, Field } from "../parts/controls.tsx";
import { linkTo } from "../shell/address.ts";
import { STATUS_WORDS } from "../words/outcomes.ts";

const LONGEST_SEARCH = 200;
const [FIRST_DAY, LAST_DAY] = ["2000-01-01", "2999-12-31"];

const isDay = (text: string): boolean =>
  text >= FIRST_DAY && text <= LAST_DAY && new Date(text).toJSON()?.slice(0, 10) === text;

const IS_VALID = new Map<string, (value: string) => boolean>([
  ["q", (text) => text.length <= LONGEST_SEARCH && !text.includes("\0")],
  ["status", (text) => Object.hasOwn(STATUS_WORDS, text)],
  ["from", isDay],
  ["to", isDay],
]);

export const filtersIn = (query: URLSearchParams): FormValues =>
  Object.fromEntries([...query].filter(([name, value]) => name !== "pages" && value));

export function mistakeIn(filters: FormValues): string | undefined {
  const wrong = Object.entries(filters).find(([name, value = ""]) => !IS_VALID.get(name)?.(value));
  if (wrong) return `The link is damaged: its filter “${wrong[0]}” is cut short or misspelt.`;
  return filters.from && filters.to && filters.from > filters.to ? "The period ends before it begins." : undefined;
}

function midnight(day: string, daysLater = 0): string {
  const time = new Date(`${day}T00:00`);
  time.setDate(time.getDate() + daysLater);
  return time.toISOString();
}

export const runQueryOf = ({ q, status, from, to }: FormValues): RunQuery => ({
  q,
  status: status as RunStatus | undefined,
  since: from && midnight(from),
  until: to && midnight(to, 1),
});

export function RunFilters({ filters }: { filters: FormValues }): VNode {
  const apply = (values: FormValues): void => {
    location.hash = linkTo("runs", values);
  };
  return (
    <form class="card card-body filters" aria-label="Filters" onSubmit={onSubmit(apply)}>
      <Field label="Search">
        <input
          name="q"
          type="search"
          maxLength={LONGEST_SEARCH}
          placeholder="Words or an id"
          defaultValue={filters.q}
        />
      </Field>
      <Field label="Status">
        <select name="status">
          <option value="">Any</option>
          {Object.entries(STATUS_WORDS).map(([status, { label }]) => (
            <option key={status} value={status} selected={status === filters.status}>
              {label}
            </option>
          ))}
        </select>
      </Field>
      <Field label="From">
        <input name="from" type="date" min={FIRST_DAY} max={LAST_DAY} defaultValue={filters.from} />
      </Field>
      <Field label="To">
        <input name="to" type="date" min={FIRST_DAY} max={LAST_DAY} defaultValue={filters.to} />
      </Field>
      <div class="row">
        <Button type="submit" look="primary">
          Apply
        </Button>
        {Object.keys(filters).length > 0 && <a href={linkTo("runs")}>Clear</a>}
      </div>
    </form>
  );
}
