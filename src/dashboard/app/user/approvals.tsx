import { Inbox } from "lucide-preact";
import type { VNode } from "preact";
import type { Approval, CamelClient, Page as Listed } from "../../../client/index.ts";
import { useLoad } from "../data/use-load.ts";
import { Refresh } from "../parts/controls.tsx";
import { Card, Page } from "../parts/layout.tsx";
import { Pager, pageQuery } from "../parts/pager.tsx";
import { Await, Empty } from "../parts/states.tsx";
import { linkTo } from "../shell/address.ts";
import { ApprovalCard } from "./approval-card.tsx";

/** The approval that a link names, alone and on whichever page it is. */
async function linkedApproval(client: CamelClient, id: string): Promise<Listed<Approval>> {
  for (let cursor: string | undefined; ; ) {
    const { items, next_cursor } = await client.approvals({ cursor });
    const linked = items.filter(({ approval_id }) => approval_id === id);
    if (linked.length > 0 || next_cursor === null) return { items: linked, next_cursor: null };
    cursor = next_cursor;
  }
}

/** It never refreshes by itself: a new approval must not take the place of the one that is being read. */
export function ApprovalsPage({ query }: { query: URLSearchParams }): VNode {
  const id = query.get("id");
  const loaded = useLoad(
    (client) => (id ? linkedApproval(client, id) : client.approvals(pageQuery(query))),
    String(query),
  );
  return (
    <div class="narrow">
      <Page
        title="Approvals"
        back={id ? { href: linkTo("approvals"), label: "All approvals" } : undefined}
        about="An assistant has stopped to ask you. Check who each call goes to, and read the untrusted parts."
        actions={<Refresh of={loaded} />}
      >
        <Await of={loaded}>
          {(page) => (
            <div class="stack">
              {page.items.length === 0 && id && (
                <Card>
                  <Empty icon={Inbox} title="This approval is not waiting for you">
                    It was decided, has lapsed, was cancelled by a later request, or is someone else's.
                  </Empty>
                </Card>
              )}
              {page.items.length === 0 && !id && (
                <Card>
                  <Empty icon={Inbox} title="Nothing is waiting for you">
                    When a rule stops a call that you may allow, your assistant proposes one, or a large job reaches a
                    limit, it appears here.
                  </Empty>
                </Card>
              )}
              {page.items.map((approval) => (
                <ApprovalCard key={approval.approval_id} approval={approval} />
              ))}
              <Pager path="approvals" query={query} page={page} />
            </div>
          )}
        </Await>
      </Page>
    </div>
  );
}
