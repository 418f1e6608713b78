/** One change of the trust list, and the calls that it let through. */
import { SearchX, ShieldCheck } from "lucide-preact";
import type { VNode } from "preact";
import type { AuditRow, CamelClient, TrustRecord } from "../../../client/index.ts";
import { nullIfMissing } from "../data/errors.ts";
import { useLoad } from "../data/use-load.ts";
import { Card, Details, Page } from "../parts/layout.tsx";
import { Await, Empty } from "../parts/states.tsx";
import { Table } from "../parts/table.tsx";
import { Id, Time, Verbatim } from "../parts/text.tsx";
import { linkKeepingQuery, linkTo } from "../shell/address.ts";
import { logColumns } from "./log.tsx";
import { SCOPE_NAMES } from "./trust-form.tsx";

const LATEST = 10;

interface Entry {
  readonly change: TrustRecord;
  readonly standing: string;
  readonly calls: readonly AuditRow[];
}

async function load(client: CamelClient, id: string): Promise<Entry> {
  const [change, list, calls] = await Promise.all([
    client.trustListChange(id),
    client.trustList(),
    client.auditLog({ ciso_audit_id: id, limit: LATEST }),
  ]);
  const current = list.items.find(({ ciso_audit_id }) => ciso_audit_id === change.ciso_audit_id);
  const ended = Date.parse(change.expires_at) <= Date.now() ? "No longer in force" : "Revoked or replaced since";
  return { change, standing: current ? (current.no_effect_reason ?? "In force") : ended, calls: calls.items };
}

function Change({ entry: { change, standing, calls } }: { entry: Entry }): VNode {
  const { action, ciso_audit_id } = change;
  const isAddition = action === "add";
  return (
    <div class="stack">
      <Card title={`${change.domain} was ${isAddition ? "trusted" : "revoked"}`}>
        <Details
          of={{
            Now: isAddition && standing,
            Scope: SCOPE_NAMES[change.op_scope],
            Reason: change.reason && <Verbatim text={change.reason} />,
            By: change.changed_by,
            On: <Time at={change.created_at} />,
            Until: isAddition && <Time at={change.expires_at} />,
            Id: <Id id={ciso_audit_id} />,
          }}
        />
      </Card>
      {isAddition && (
        <Card
          title="Calls that it let through"
          actions={calls.length > 0 && <a href={linkTo("log", { ciso_audit_id })}>See all</a>}
        >
          {calls.length > 0 ? (
            <Table columns={logColumns((row) => linkTo(`log/${row.log_id}`, { ciso_audit_id }))} rows={calls} />
          ) : (
            <Empty icon={ShieldCheck} title="No call has relied on it" />
          )}
        </Card>
      )}
    </div>
  );
}

export function TrustEntryPage({ id }: { id: string }): VNode {
  const loaded = useLoad((client) => load(client, id).catch(nullIfMissing), id);
  return (
    <Page title="Trust-list entry" back={{ href: linkKeepingQuery("trust"), label: "Trust list" }}>
      <Await of={loaded}>
        {(entry) =>
          entry ? <Change entry={entry} /> : <Empty icon={SearchX} title="There is no entry with this id" />
        }
      </Await>
    </Page>
  );
}
