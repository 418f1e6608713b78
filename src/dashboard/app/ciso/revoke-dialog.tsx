import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { inWordsOf } from "../data/errors.ts";
import { onSubmit } from "../data/forms.ts";
import { useAction } from "../data/use-action.ts";
import { Button, Field } from "../parts/controls.tsx";
import { Problem } from "../parts/states.tsx";
import { useSession } from "../shell/session.ts";
import { TRUST_FIELDS } from "./trust-form.tsx";

export function RevokeDialog({ domain, onClose }: { domain: string; onClose(): void }): VNode {
  const { client } = useSession();
  const dialog = useRef<HTMLDialogElement>(null);
  const close = (): void => dialog.current?.close();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const revoking = useAction(async (reason: string | undefined) => {
    await client.changeTrustList({ action: "remove", domain, reason }).catch(inWordsOf(TRUST_FIELDS));
    close();
  });
  return (
    <dialog ref={dialog} class="card" aria-labelledby="revoke-title" onClose={onClose}>
      <form class="card-body stack" onSubmit={onSubmit(({ reason }) => revoking.run(reason || undefined))}>
        <header>
          <h2 id="revoke-title">Revoke {domain}?</h2>
          <p class="muted">Its raw mail text will be blocked again at once, even in runs that are under way.</p>
        </header>
        <Field label="Reason (optional)">
          <input name="reason" maxLength={2000} autocomplete="off" />
        </Field>
        <Problem error={revoking.error} />
        <div class="row end">
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" look="danger" busy={revoking.busy}>
            Revoke
          </Button>
        </div>
      </form>
    </dialog>
  );
}
