import { History, ShieldCheck } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { TrustedDomain, TrustRecord } from "../../../client/index.ts";
import { useLoad } from "../data/use-load.ts";
import { Badge } from "../parts/badges.tsx";
import { Button } from "../parts/controls.tsx";
import { Card, Page } from "../parts/layout.tsx";
import { Pager, pageQuery } from "../parts/pager.tsx";
import { Await, Empty } from "../parts/states.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { Time, Verbatim } from "../parts/text.tsx";
import { linkKeepingQuery } from "../shell/address.ts";
import { RevokeDialog } from "./revoke-dialog.tsx";
import { SCOPE_NAMES, TrustForm } from "./trust-form.tsx";

const ENTRY: readonly Column<TrustedDomain | TrustRecord>[] = [
  {
    title: "Domain",
    fit: "main",
    cell: ({ domain, reason, ciso_audit_id }) => (
      <>
        <a href={linkKeepingQuery(`trust/${ciso_audit_id}`)}>
          <strong>{domain}</strong>
        </a>
        <p class="muted small">
          <Verbatim text={reason ?? ""} />
        </p>
      </>
    ),
  },
  {
    title: "Scope",
    fit: "tight",
    cell: ({ op_scope }) => <Badge tone={op_scope === "full" ? "warn" : "plain"}>{SCOPE_NAMES[op_scope]}</Badge>,
  },
];

const HISTORY: readonly Column<TrustRecord>[] = [
  { title: "Time", fit: "tight", cell: (change) => <Time at={change.created_at} /> },
  {
    title: "Change",
    fit: "tight",
    cell: ({ action }) => (action === "add" ? <Badge tone="info">Added</Badge> : <Badge tone="danger">Revoked</Badge>),
  },
  ...ENTRY,
  { title: "Until", fit: "tight", cell: (change) => change.action === "add" && <Time at={change.expires_at} /> },
  { title: "By", cell: (change) => change.changed_by },
];

export function TrustPage({ query }: { query: URLSearchParams }): VNode {
  const list = useLoad((client) => client.trustList());
  const history = useLoad((client) => client.trustListHistory(pageQuery(query)), String(query));
  const [revoking, setRevoking] = useState<string>();

  function refresh(): void {
    setRevoking(undefined);
    list.reload();
    history.reload();
  }

  const columns: readonly Column<TrustedDomain>[] = [
    ...ENTRY,
    {
      title: "Status",
      cell: ({ effective, no_effect_reason }) =>
        effective ? (
          <Badge tone="info">In force</Badge>
        ) : (
          <>
            <Badge tone="danger">No effect</Badge>
            <p class="muted small">{no_effect_reason}</p>
          </>
        ),
    },
    { title: "Expires", fit: "tight", cell: (entry) => <Time at={entry.expires_at} form="relative" /> },
    {
      title: "Action",
      fit: "tight",
      cell: ({ domain }) => (
        <Button label={`Revoke ${domain}`} onClick={() => setRevoking(domain)}>
          Revoke
        </Button>
      ),
    },
  ];

  return (
    <Page
      title="Trust list"
      about="Raw text from these domains may reach a tool, if its sender is authenticated. That lifts rule P2 alone, and each use is flagged in the audit log. Open a domain to see them."
    >
      <div class="split">
        <Card title="Trusted domains">
          <Await of={list}>
            {({ items }) =>
              items.length > 0 ? (
                <Table columns={columns} rows={items} />
              ) : (
                <Empty icon={ShieldCheck} title="No domain is trusted">
                  That is the safest setting: no mail's raw text can reach a tool.
                </Empty>
              )
            }
          </Await>
        </Card>
        <TrustForm onAdded={refresh} />
      </div>
      <Card title="History" about="Every change, newest first. It cannot be edited.">
        <Await of={history}>
          {(page) => (
            <>
              {page.items.length > 0 ? (
                <Table columns={HISTORY} rows={page.items} />
              ) : (
                <Empty icon={History} title="No changes yet" />
              )}
              <Pager path="trust" query={query} page={page} />
            </>
          )}
        </Await>
      </Card>
      {revoking && <RevokeDialog domain={revoking} onClose={refresh} />}
    </Page>
  );
}
