import { X } from "lucide-preact";
import type { Ref, VNode } from "preact";
import { RULES } from "../../../../policies/explanations.ts";
import { type FormValues, onSubmit } from "../data/forms.ts";
import { Button, Field } from "../parts/controls.tsx";
import { linkTo } from "../shell/address.ts";
import { useSession } from "../shell/session.ts";
import { shortId } from "../words/format.ts";
import { BY_URGENCY, OUTCOME_WORDS } from "../words/outcomes.ts";
import type { FilterName, Filters } from "./filters.ts";
import { shortHash } from "./senders.tsx";

/** An instant as a `datetime-local` field takes it. */
function localTime(instant = ""): string {
  const time = new Date(instant);
  return Number.isNaN(+time) ? "" : new Date(+time - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** A field shows no seconds, so one that was left alone keeps its instant. */
const instantOf = (local = "", before?: string): string | undefined =>
  local && (local === localTime(before) ? before : new Date(local).toISOString());

/** The filters that only a link sets, or that share their field with another, each in words. */
function withoutFields({ sender, plan_id, ...filters }: Filters): [FilterName, string][] {
  const words: Partial<Record<FilterName, string | undefined>> = {
    sender_hash: filters.sender_hash && `Sender ${shortHash(filters.sender_hash)}`,
    sender_domain: sender && filters.sender_domain && `Sender at ${filters.sender_domain}`,
    ciso_audit_id: filters.ciso_audit_id && `Trust-list entry ${shortId(filters.ciso_audit_id)}`,
    held: filters.held && (filters.held === "true" ? "Held calls only" : "No held calls"),
    trace_id: plan_id && filters.trace_id && `Trace ${shortId(filters.trace_id)}`,
    log_id: filters.log_id && `Row ${shortId(filters.log_id)}`,
  };
  return Object.entries(words).filter((entry): entry is [FilterName, string] => Boolean(entry[1]));
}

/** What the form shows now, applied or not. */
export function filtersOnScreen({ id, sender, since, until, ...rest }: FormValues, applied: Filters): Filters {
  const filters = {
    ...Object.fromEntries(withoutFields(applied).map(([name]) => [name, applied[name]])),
    ...rest,
    ...(sender && { [/^[^@]+@/.test(sender) ? "sender" : "sender_domain"]: sender.replace(/^@/, "").toLowerCase() }),
    ...(id && { [id.includes("-") ? "plan_id" : "trace_id"]: id.toLowerCase() }),
    since: instantOf(since, applied.since),
    until: instantOf(until, applied.until),
  };
  return Object.fromEntries(Object.entries(filters).filter(([, value]) => value));
}

export function LogFilters({ filters, form }: { filters: Filters; form: Ref<HTMLFormElement> }): VNode {
  const { me } = useSession();
  const latest = "9999-12-31T00:00";
  const apply = (values: FormValues): void => {
    location.hash = linkTo("log", filtersOnScreen(values, filters));
  };
  return (
    <form ref={form} class="card card-body filters" aria-label="Filters" onSubmit={onSubmit(apply)}>
      <Field label="Sender">
        <input name="sender" placeholder="Address or domain" defaultValue={filters.sender ?? filters.sender_domain} />
      </Field>
      <Field label="User">
        <input name="user" placeholder="Any" defaultValue={filters.user} />
      </Field>
      <Field label="Since">
        <input name="since" type="datetime-local" max={latest} defaultValue={localTime(filters.since)} />
      </Field>
      <Field label="Before">
        <input name="until" type="datetime-local" max={latest} defaultValue={localTime(filters.until)} />
      </Field>
      <Field label="Outcome">
        <select name="outcome">
          <option value="">Any</option>
          {BY_URGENCY.map((outcome) => (
            <option key={outcome} value={outcome} selected={outcome === filters.outcome}>
              {OUTCOME_WORDS[outcome].label}
            </option>
          ))}
        </select>
      </Field>
      <Field label="Rule that fired">
        <input name="rule" list="rules" placeholder="Any" defaultValue={filters.rule} />
      </Field>
      <Field label="Tool">
        <input name="tool_name" list="tools" placeholder="Any" defaultValue={filters.tool_name} />
      </Field>
      <Field label="Trust list">
        <select name="trust_list_bypass">
          <option value="">Any</option>
          <option value="true" selected={filters.trust_list_bypass === "true"}>
            Let it through
          </option>
          <option value="false" selected={filters.trust_list_bypass === "false"}>
            Not used
          </option>
        </select>
      </Field>
      <Field label="Source mail id">
        <input name="source_email_id" placeholder="Any" defaultValue={filters.source_email_id} />
      </Field>
      <Field label="Run or trace id">
        <input name="id" placeholder="Any" defaultValue={filters.plan_id ?? filters.trace_id} />
      </Field>
      <div class="row">
        <Button type="submit" look="primary">
          Apply
        </Button>
        {withoutFields(filters).map(([name, words]) => (
          <a
            key={name}
            class="badge"
            data-tone="info"
            href={linkTo("log", { ...filters, [name]: undefined })}
            title="Remove this filter"
          >
            {words} <X />
          </a>
        ))}
        {Object.keys(filters).length > 0 && <a href={linkTo("log")}>Clear</a>}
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
