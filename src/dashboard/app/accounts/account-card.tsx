/** One of a user's accounts: its state, and the ways to connect it. */
import { LogIn, Unplug } from "lucide-preact";
import type { VNode } from "preact";
import type { Account, AccountProvider } from "../../../client/index.ts";
import { onSubmit } from "../data/forms.ts";
import { useAction } from "../data/use-action.ts";
import { useLoad } from "../data/use-load.ts";
import { Badge } from "../parts/badges.tsx";
import { Button, Field } from "../parts/controls.tsx";
import { Card, Details } from "../parts/layout.tsx";
import { Notice, Problem } from "../parts/states.tsx";
import { Time } from "../parts/text.tsx";
import { useSession } from "../shell/session.ts";
import { isSignedInByLink } from "../shell/token.ts";
import type { Tone } from "../words/outcomes.ts";
import { beginAuthorization } from "./authorization.ts";

const STATES: Record<Account["state"], { tone: Tone; label: string }> = {
  syncing: { tone: "info", label: "Fetching mail" },
  connected: { tone: "good", label: "Connected" },
  failing: { tone: "warn", label: "Failing" },
  revoked: { tone: "danger", label: "Access lost" },
};

function ByOAuth({ provider, label }: AccountProvider): VNode {
  const { client } = useSession();
  const leaving = useAction(() => beginAuthorization(client, provider));
  return (
    <div class="card-body stack">
      <div class="row">
        <Button look="primary" icon={LogIn} busy={leaving.busy} onClick={() => leaving.run()}>
          Connect {label}
        </Button>
      </div>
      <Problem error={leaving.error} />
    </div>
  );
}

function ByPassword({ provider, name, label, onChange }: AccountProvider & { onChange(): void }): VNode {
  const { client } = useSession();
  const connecting = useAction(async (form: HTMLFormElement) => {
    // Not from the form's values, which are trimmed.
    await client.connectAccount({ provider, password: String(new FormData(form).get("password")) });
    form.reset();
    onChange();
  });
  return (
    <form class="card-body stack" aria-label={label} onSubmit={onSubmit((_, form) => connecting.run(form))}>
      <div class="row">
        <Field label={`Your ${name === "mail" ? "password" : "key"} for ${label}`}>
          <input name="password" type="password" maxLength={4096} autocomplete="off" required />
        </Field>
        <Button type="submit" icon={LogIn} busy={connecting.busy}>
          Connect
        </Button>
      </div>
      <Problem error={connecting.error} />
    </form>
  );
}

interface Props {
  readonly name: string;
  readonly account?: Account;
  readonly providers: readonly AccountProvider[];
  onChange(): void;
}

export function AccountCard({ name, account, providers, onChange }: Props): VNode {
  const { client, me } = useSession();
  const provider = providers.find(({ provider }) => provider === account?.provider);
  const disconnecting = useAction(async ({ account_id }: Account) => {
    const { revoked } = await client.disconnectAccount(account_id);
    onChange();
    return provider?.method === "oauth" && !revoked && account?.state !== "revoked"
      ? `Disconnected. ${provider.label} has not confirmed that the access is withdrawn, so remove it there too.`
      : "Disconnected.";
  });
  const isMail = name === "mail";
  const needsConnecting = !account || account.problem !== undefined;
  // Only of a mail account does the service check that it is the signed-in user's.
  const mayConnect = isMail || !isSignedInByLink();
  const tools = useLoad((client) => client.me(), account?.connected_at).data?.tools;
  const hasCalendar = tools?.includes("calendar.list");
  const state = account && STATES[account.state];
  return (
    <Card
      title={isMail ? "Mail" : (providers[0]?.label ?? name)}
      about={isMail && `The mailbox of ${me.user.address}. Mail that has been fetched stays if you disconnect.`}
      actions={<Badge tone={state?.tone ?? "plain"}>{state?.label ?? "Not connected"}</Badge>}
    >
      {account && (
        <Details
          of={{
            Provider: provider?.label ?? account.provider,
            Calendar: isMail && tools && (hasCalendar ? "The assistant can use it" : "Not available"),
            Since: <Time at={account.connected_at} />,
            "Last change": account.synced_at && <Time at={account.synced_at} />,
          }}
        />
      )}
      {account?.problem && (
        <div class="card-body">
          <Notice tone="warn">
            {account.problem.message}
            {account.state === "failing" && isMail && " The service keeps trying."}
          </Notice>
        </div>
      )}
      {!account && disconnecting.result && (
        <div class="card-body">
          <Notice tone="info">{disconnecting.result}</Notice>
        </div>
      )}
      {needsConnecting && !mayConnect && (
        <div class="card-body">
          <Notice tone="warn">
            A link signed this tab in as {me.user.address}, and anyone can send a link. To connect this account, sign
            out, and sign in as yourself.
          </Notice>
        </div>
      )}
      {needsConnecting &&
        mayConnect &&
        providers.map((each) =>
          each.method === "oauth" ? (
            <ByOAuth key={each.provider} {...each} />
          ) : (
            <ByPassword key={each.provider} {...each} onChange={onChange} />
          ),
        )}
      {account && (
        <div class="card-body stack">
          <div class="row">
            <Button icon={Unplug} busy={disconnecting.busy} onClick={() => disconnecting.run(account)}>
              Disconnect
            </Button>
          </div>
          <Problem error={disconnecting.error} />
        </div>
      )}
    </Card>
  );
}
