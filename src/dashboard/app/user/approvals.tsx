import { Inbox } from "lucide-preact";
import type { VNode } from "preact";
import { useLoad } from "../data/use-load.ts";
import { Refresh } from "../parts/controls.tsx";
import { Card, Page } from "../parts/layout.tsx";
import { Pager, pageQuery } from "../parts/pager.tsx";
import { Await, Empty } from "../parts/states.tsx";
import { ApprovalCard } from "./approval-card.tsx";

/** It never refreshes by itself: a new approval must not take the place of the one that is being read. */
export function ApprovalsPage({ query }: { query: URLSearchParams }): VNode {
  const loaded = useLoad((client) => client.approvals(pageQuery(query)), String(query));
  return (
    <div class="narrow">
      <Page
        title="Approvals"
        about="An assistant has stopped to ask you. Check who each call goes to, and read the untrusted parts."
        actions={<Refresh of={loaded} />}
      >
        <Await of={loaded}>
          {(page) => (
            <div class="stack">
              {page.items.length === 0 && (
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
