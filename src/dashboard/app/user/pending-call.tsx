/** A call exactly as it would be made. No argument is cut short or folded away: the user approves all of it. */
import { Globe } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { normaliseAddress } from "../../../../policies/addresses.ts";
import { originOf } from "../../../../policies/origins.ts";
import type { PendingCall as Call } from "../../../client/index.ts";
import type { LabelTrace, SourcesTrace } from "../../../runs/journal/entries.ts";
import { Sentence } from "../parts/actions.tsx";
import { Badge } from "../parts/badges.tsx";
import { Explained } from "../parts/findings.tsx";
import { MailAddress, Verbatim } from "../parts/text.tsx";
import { argumentsOf, Value } from "../parts/value.tsx";
import { sendersOf } from "../words/sources.ts";
import { AddressPlace, ReferredRecord } from "./records.tsx";

export const isBlocked = ({ outcome }: Call): boolean => outcome === "hard_blocked";

const labelOf = ({ trace }: Call, name: string): LabelTrace | undefined =>
  Object.hasOwn(trace.args, name) ? trace.args[name] : undefined;

/** A value whose label is missing is not taken on trust. */
const isTrusted = (label: LabelTrace | undefined, part: keyof LabelTrace): boolean => label?.[part].trusted ?? false;

function sendersIn(sources: SourcesTrace | undefined): string {
  const senders = sendersOf(sources?.sources ?? []);
  return senders && ` (from ${senders})`;
}

function Recipients({ call, isOwn }: { call: Call; isOwn: boolean }): VNode {
  if (call.audience === "public") {
    return (
      <Badge tone="danger">
        <Globe /> Anyone: this call is public
      </Badge>
    );
  }
  if (call.audience.length === 0) return <span class="muted">{isOwn ? "Nobody but you" : "Nobody else"}</span>;

  const fields = argumentsOf(call.args).map(([name, value]) => ({
    label: labelOf(call, name),
    addresses: new Set([value].flat().map((text) => originOf(text) ?? normaliseAddress(String(text)))),
  }));

  function doubtAbout(address: string): VNode | undefined {
    const labels = fields.filter(({ addresses }) => addresses.has(address)).map(({ label }) => label);
    if (labels.length === 0) return <Badge tone="plain">filled in by the tool</Badge>;
    if (labels.some((label) => !isTrusted(label, "content"))) return <Badge tone="warn">from an untrusted field</Badge>;
    if (labels.some((label) => !isTrusted(label, "choice"))) return <Badge tone="warn">an outsider had a say</Badge>;
    return undefined;
  }

  return (
    <ul class="recipients">
      {call.audience.map((address) => (
        <li key={address}>
          <MailAddress address={address} />
          {doubtAbout(address)}
          {call.preview.addresses.map(
            (place) => place.address === address && <AddressPlace key={address} place={place} />,
          )}
        </li>
      ))}
    </ul>
  );
}

function Argument({ name, value, label }: { name: string; value: unknown; label?: LabelTrace }): VNode {
  const untrusted = !isTrusted(label, "content");
  return (
    <div data-untrusted={untrusted}>
      <dt>
        <Verbatim text={name} />
      </dt>
      <dd>
        {untrusted && (
          <p class="doubt">
            <Badge tone="warn">untrusted</Badge> An outsider could have written this{sendersIn(label?.content)}.
          </p>
        )}
        <Value of={value} />
        {!untrusted && !isTrusted(label, "choice") && (
          <p class="muted small">An outsider may have had a say in choosing this{sendersIn(label?.choice)}.</p>
        )}
      </dd>
    </div>
  );
}

interface Props {
  readonly id: string;
  readonly call: Call;
  /** Its place among several. */
  readonly number?: number;
  /** The reader is the run's user, and not an approver. */
  readonly isOwn: boolean;
  /** The controls. */
  readonly children: ComponentChildren;
}

export const PendingCall = ({ id, call, number, isOwn, children }: Props): VNode => (
  <section
    id={id}
    class="card-body stack pending-call"
    aria-label={number ? `Call ${number}` : "The call"}
    data-blocked={isBlocked(call)}
    tabIndex={-1}
  >
    <header>
      <p class="row muted small">
        {number && `Call ${number}`} <code>{call.tool}</code>
        {isBlocked(call) && <Badge tone="danger">blocked</Badge>}
        {call.edited && <Badge tone="plain">edited by {isOwn ? "you" : "the run's user"}</Badge>}
      </p>
      <h3>
        <Sentence of={call.preview} audience={call.audience} />
      </h3>
    </header>
    {call.preview.records.map((record, index) => (
      <ReferredRecord key={index} record={record} isOwn={isOwn} />
    ))}
    <dl class="arguments">
      <div>
        <dt>Goes to</dt>
        <dd>
          <Recipients call={call} isOwn={isOwn} />
        </dd>
      </div>
      {argumentsOf(call.args).map(([name, value]) => (
        <Argument key={name} name={name} value={value} label={labelOf(call, name)} />
      ))}
    </dl>
    {call.findings
      .filter(({ outcome }) => outcome === call.outcome && outcome !== "safe")
      .map((finding, index) => (
        <Explained key={index} finding={finding} />
      ))}
    {isOwn && call.approvers.length > 0 && (
      <p class="needs-approver">
        <Verbatim
          text={`You cannot lift this block. It needs someone else, who has the role ${call.approvers.join(", and someone who has the role ")}.`}
        />
      </p>
    )}
    {children}
  </section>
);
