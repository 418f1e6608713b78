import { Plus } from "lucide-preact";
import type { VNode } from "preact";
import type { TrustedDomain } from "../../../client/index.ts";
import { inWordsOf, type Requirements } from "../data/errors.ts";
import { type FormValues, onSubmit } from "../data/forms.ts";
import { useAction } from "../data/use-action.ts";
import { Button, Field } from "../parts/controls.tsx";
import { Card } from "../parts/layout.tsx";
import { Notice, Problem } from "../parts/states.tsx";
import { useSession } from "../shell/session.ts";
import { counted, DAY_MS } from "../words/format.ts";

type Scope = TrustedDomain["op_scope"];

export const SCOPE_NAMES: Record<Scope, string> = { read_only: "Reads only", full: "All calls" };
export const TRUST_FIELDS: Requirements = {
  domain: (problem) => (problem.startsWith("is ") ? `That domain ${problem}.` : "Enter a domain, like example.com."),
  reason: "Give a reason, of at most 2,000 characters.",
};
const DAYS = [7, 30, 90, 365];

export function TrustForm({ onAdded }: { onAdded(): void }): VNode {
  const { client } = useSession();
  const adding = useAction(async ([values, form]: [FormValues, HTMLFormElement]) => {
    const { domain = "", reason = "", scope, days } = values;
    const expires_at = new Date(Date.now() + Number(days) * DAY_MS).toISOString();
    const added = await client
      .changeTrustList({ action: "add", domain, op_scope: scope as Scope, expires_at, reason })
      .catch(inWordsOf(TRUST_FIELDS));
    form.reset();
    onAdded();
    return added;
  });
  return (
    <Card
      title="Trust a domain"
      about="Not a shared provider, such as gmail.com. Adding a domain again replaces its entry."
    >
      <form class="card-body stack" onSubmit={onSubmit((...submitted) => adding.run(submitted))}>
        <Field label="Domain">
          <input name="domain" placeholder="partner.example" autocomplete="off" autocapitalize="off" required />
        </Field>
        <div class="halves">
          <Field label="Raw text may reach">
            <select name="scope">
              {Object.entries(SCOPE_NAMES).map(([scope, name]) => (
                <option key={scope} value={scope}>
                  {name}
                </option>
              ))}
            </select>
          </Field>
          <Field label="Expires after">
            <select name="days">
              {DAYS.map((days) => (
                <option key={days} value={days}>
                  {counted(days, "day")}
                </option>
              ))}
            </select>
          </Field>
        </div>
        <Field label="Reason">
          <textarea name="reason" rows={3} maxLength={2000} placeholder="Kept in the history" required />
        </Field>
        <Problem error={adding.error} />
        {adding.result && <Notice tone="good">Added {adding.result.domain}.</Notice>}
        <Button type="submit" look="primary" icon={Plus} busy={adding.busy}>
          Add domain
        </Button>
      </form>
    </Card>
  );
}
