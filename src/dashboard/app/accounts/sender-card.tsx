/** The addresses that a user's mail may leave from, and what is put under it. */
import type { VNode } from "preact";
import { CamelApiError } from "../../../client/index.ts";
import { type FormValues, onSubmit } from "../data/forms.ts";
import { useAction } from "../data/use-action.ts";
import { useLoad } from "../data/use-load.ts";
import { Button, Field } from "../parts/controls.tsx";
import { Card } from "../parts/layout.tsx";
import { Await, Notice, Problem } from "../parts/states.tsx";
import { useSession } from "../shell/session.ts";

export function SenderCard(): VNode {
  const { client } = useSession();
  const sender = useLoad((client) => client.sender());
  const saving = useAction(({ aliases: typed = "", signature = "" }: FormValues) => {
    const aliases = typed.split(/[\s,;]+/).filter(Boolean);
    return client.setSender({ aliases, signature }).catch((error) => {
      const [field, index] = (error instanceof CamelApiError && error.field?.split(".")) || [];
      const alias = field === "aliases" ? aliases[Number(index)] : undefined;
      throw alias ? new Error(`${alias} is not an address that you may use.`) : error;
    });
  });
  return (
    <Card
      title="Aliases and signature"
      about="A reply leaves from the address that the mail came to, if it is one of yours."
    >
      <Await of={sender}>
        {({ address, aliases, allowed_aliases, signature }) => (
          <form class="card-body stack" onSubmit={onSubmit(saving.run)}>
            <Field label="Aliases, one to a line">
              <textarea
                name="aliases"
                rows={2}
                autocapitalize="off"
                spellcheck={false}
                defaultValue={aliases.join("\n")}
              />
            </Field>
            <p class="muted small">
              You may use {[...allowed_aliases, address.replace(/@(?!.*@)/, "+anything@")].join(", ")}.
            </p>
            <Field label="Signature">
              <textarea name="signature" rows={4} defaultValue={signature} />
            </Field>
            <Problem error={saving.error} />
            {saving.result && <Notice tone="good">Saved.</Notice>}
            <div class="row">
              <Button type="submit" busy={saving.busy}>
                Save
              </Button>
            </div>
          </form>
        )}
      </Await>
    </Card>
  );
}
