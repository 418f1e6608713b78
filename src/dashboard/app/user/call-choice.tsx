/** What a person has chosen for one call, before they send their decision. */
import { Pencil, Undo2 } from "lucide-preact";
import type { VNode } from "preact";
import type { CallDecision, PendingCall } from "../../../client/index.ts";
import { Button } from "../parts/controls.tsx";
import { EditForm, type Typed, typedFor } from "./edits.tsx";
import { isBlocked } from "./pending-call.tsx";

export interface Choice {
  readonly decision: CallDecision["decision"];
  /** Set while the call is being edited. */
  readonly typed?: Typed;
}

/** What they said before, if others have yet to decide. */
export function firstChoice(call: PendingCall): Choice {
  const { decision = isBlocked(call) ? "deny" : "approve", args } = call.decided ?? {};
  return { decision, typed: args === undefined ? undefined : typedFor(args) };
}

interface Props {
  readonly call: PendingCall;
  /** Of its radio buttons. A call that is alone has none, since the card's own buttons decide it. */
  readonly name?: string;
  readonly mayEdit: boolean;
  readonly choice: Choice;
  readonly off: boolean;
  onChange(choice: Choice): void;
}

export function CallChoice({ call, name, mayEdit, choice, off, onChange }: Props): VNode {
  const { typed } = choice;
  const labels = { deny: "Deny", approve: isBlocked(call) ? "Approve despite the block" : "Approve" } as const;
  return (
    <>
      {typed && (
        <EditForm args={call.args} typed={typed} off={off} onChange={(now) => onChange({ ...choice, typed: now })} />
      )}
      <div class="row end">
        {mayEdit && Object.keys(call.args ?? {}).length > 0 && (
          <Button
            icon={typed ? Undo2 : Pencil}
            off={off}
            onClick={() => onChange({ ...choice, typed: typed ? undefined : new Map() })}
          >
            {typed ? "Drop your version" : "Edit"}
          </Button>
        )}
        {name &&
          (["deny", "approve"] as const).map((decision) => (
            <label key={decision} class="button choice" aria-disabled={off}>
              <input
                type="radio"
                name={name}
                checked={choice.decision === decision}
                disabled={off}
                onChange={() => onChange({ ...choice, decision })}
              />
              {labels[decision]}
            </label>
          ))}
      </div>
    </>
  );
}
