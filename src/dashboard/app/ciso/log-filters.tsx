import type { VNode } from "preact";
import { RULES } from "../../../../policies/explanations.ts";
import type { AuditFilter } from "../../../client/index.ts";
import { type FormValues, onSubmit } from "../data/forms.ts";
import { Button, Field } from "../parts/controls.tsx";
import { linkTo } from "../shell/address.ts";
import { useSession } from "../shell/session.ts";
import { BY_URGENCY, OUTCOME_WORDS } from "../words/outcomes.ts";

const FILTERS = ["outcome", "rule", "tool_name", "sender_domain", "plan_id", "trace_id", "since", "until"] as const;

/** The service checks the values, and its refusal names the one that is wrong. */
export const filterIn = (query: URLSearchParams): AuditFilter =>
  Object.fromEntries(FILTERS.filter((name) => query.get(name)).map((name) => [name, query.get(name)]));

/** An instant as a `datetime-local` field takes it. */
function localTime(instant = ""): string {
  const time = new Date(instant);
  return Number.isNaN(+time) ? "" : new Date(+time - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

const instantOf = (local?: string): string | undefined => local && new Date(local).toISOString();

function apply({ id, since, until, sender_domain, ...rest }: FormValues): void {
  location.hash = linkTo("log", {
    ...rest,
    sender_domain: sender_domain?.toLowerCase(),
    [id?.includes("-") ? "plan_id" : "trace_id"]: id?.toLowerCase(),
    since: instantOf(since),
    until: instantOf(until),
  });
}

export function LogFilters({ filter }: { filter: AuditFilter }): VNode {
  const { me } = useSession();
  const latest = "9999-12-31T00:00";
  return (
    <form class="card card-body filters" aria-label="Filters" onSubmit={onSubmit(apply)}>
      <Field label="Outcome">
        <select name="outcome">
          <option value="">Any</option>
          {BY_URGENCY.map((outcome) => (
            <option key={outcome} value={outcome} selected={outcome === filter.outcome}>
              {OUTCOME_WORDS[outcome].label}
            </option>
          ))}
        </select>
      </Field>
      <Field label="Rule">
        <input name="rule" list="rules" placeholder="Any" defaultValue={filter.rule} />
      </Field>
      <Field label="Tool">
        <input name="tool_name" list="tools" placeholder="Any" defaultValue={filter.tool_name} />
      </Field>
      <Field label="Sender domain">
        <input name="sender_domain" placeholder="Any" defaultValue={filter.sender_domain} />
      </Field>
      <Field label="From">
        <input name="since" type="datetime-local" max={latest} defaultValue={localTime(filter.since)} />
      </Field>
      <Field label="Before">
        <input name="until" type="datetime-local" max={latest} defaultValue={localTime(filter.until)} />
      </Field>
      <Field label="Run or trace id">
        <input name="id" placeholder="Any" defaultValue={filter.plan_id ?? filter.trace_id} />
      </Field>
      <div class="row">
        <Button type="submit" look="primary">
          Apply
        </Button>
        {Object.keys(filter).length > 0 && <a href={linkTo("log")}>Clear</a>}
      </div>
      <datalist id="rules">
        {[...RULES].map(([rule, { title }]) => (
          <option key={rule} value={rule} label={title} />
        ))}
      </datalist>
      <datalist id="tools">
        {me.tools.map((tool) => (
          <option key={tool} value={tool} />
        ))}
      </datalist>
    </form>
  );
}
