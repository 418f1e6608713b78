import { Unplug } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Accounts } from "../../../client/index.ts";
import { useAction } from "../data/use-action.ts";
import { useLoad } from "../data/use-load.ts";
import { Card, Page } from "../parts/layout.tsx";
import { Await, Empty, Notice, Problem } from "../parts/states.tsx";
import { linkTo } from "../shell/address.ts";
import { useSession } from "../shell/session.ts";
import { AccountCard } from "./account-card.tsx";
import { finishAuthorization } from "./authorization.ts";
import { SenderCard } from "./sender-card.tsx";

const POLL_MS = 2000;

function Cards({ of: { items, providers }, onChange }: { of: Accounts; onChange(): void }): VNode {
  const names = [...new Set([...providers, ...items].map(({ name }) => name))];
  if (names.length === 0) {
    return (
      <Card>
        <Empty icon={Unplug} title="There is nothing to connect">
          Whoever runs this service has listed no mail provider.
        </Empty>
      </Card>
    );
  }
  return (
    <>
      {names.map((name) => (
        <AccountCard
          key={name}
          name={name}
          account={items.find((account) => account.name === name)}
          providers={providers.filter((provider) => provider.name === name)}
          onChange={onChange}
        />
      ))}
    </>
  );
}

/** A provider sends the user back here, with its response as `query`. */
export function AccountsPage({ query }: { query: URLSearchParams }): VNode {
  const { client } = useSession();
  const accounts = useLoad((client) => client.accounts());
  // A poll that fails must not take away a form that is being filled in.
  const known = useRef<Accounts>(undefined);
  known.current = accounts.data ?? known.current;
  useEffect(() => {
    const timer = accounts.loading ? undefined : setTimeout(accounts.reload, POLL_MS);
    return () => clearTimeout(timer);
  }, [accounts.loading]);

  const finishing = useAction(async (response: URLSearchParams) => {
    await finishAuthorization(client, response);
    accounts.reload();
  });
  useLayoutEffect(() => {
    if (!query.has("state")) return;
    history.replaceState(null, "", linkTo("accounts"));
    finishing.run(query);
  }, [String(query)]);

  return (
    <Page title="Accounts" about="What the assistant may use in your name.">
      <div class="accounts stack">
        {finishing.busy && <Notice tone="info">Checking your account…</Notice>}
        <Problem error={finishing.error ?? (known.current && accounts.error)} />
        {known.current ? (
          <Cards of={known.current} onChange={accounts.reload} />
        ) : (
          <Await of={accounts}>{() => null}</Await>
        )}
        <SenderCard />
      </div>
    </Page>
  );
}
