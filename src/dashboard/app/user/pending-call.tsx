/** A call exactly as it would be made. Nothing is cut short or folded away: the user approves all of it. */
import { Globe } from "lucide-preact";
import type { VNode } from "preact";
import { normaliseAddress } from "../../../../policies/addresses.ts";
import { originOf } from "../../../../policies/origins.ts";
import type { Approval } from "../../../client/index.ts";
import type { LabelTrace, SourcesTrace } from "../../../runs/journal/entries.ts";
import { Badge } from "../parts/badges.tsx";
import { Explained } from "../parts/findings.tsx";
import { MailAddress, Verbatim } from "../parts/text.tsx";
import { argumentsOf, Value } from "../parts/value.tsx";
import { sendersOf } from "../words/sources.ts";
import { actionOf } from "../words/tools.ts";

type Call = Approval["calls"][number];

const labelOf = ({ trace }: Call, name: string): LabelTrace | undefined =>
  Object.hasOwn(trace.args, name) ? trace.args[name] : undefined;

/** A value whose label is missing is not taken on trust. */
const isTrusted = (label: LabelTrace | undefined, part: keyof LabelTrace): boolean => label?.[part].trusted ?? false;

function sendersIn(sources: SourcesTrace | undefined): string {
  const senders = sendersOf(sources?.sources ?? []);
  return senders && (senders.includes("://") ? ` (from ${senders})` : ` (mail from ${senders})`);
}

function Recipients({ call }: { call: Call }): VNode {
  if (call.audience === "public") {
    return (
      <Badge tone="danger">
        <Globe /> Anyone: this call is public
      </Badge>
    );
  }
  if (call.audience.length === 0) return <span class="muted">Nobody but you</span>;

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

export const PendingCall = ({ call }: { call: Call }): VNode => (
  <div class="card-body stack pending-call">
    <h3>
      {actionOf(call.tool)} <code class="muted">{call.tool}</code>
    </h3>
    <dl class="arguments">
      <div>
        <dt>Goes to</dt>
        <dd>
          <Recipients call={call} />
        </dd>
      </div>
      {argumentsOf(call.args).map(([name, value]) => (
        <Argument key={name} name={name} value={value} label={labelOf(call, name)} />
      ))}
    </dl>
    {call.findings
      .filter(({ outcome }) => outcome === call.outcome)
      .map((finding, index) => (
        <Explained key={index} finding={finding} />
      ))}
  </div>
);
