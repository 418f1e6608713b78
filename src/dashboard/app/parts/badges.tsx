import type { ComponentChildren, VNode } from "preact";
import { ruleWords } from "../../../../policies/explanations.ts";
import type { Outcome } from "../../../../policies/verdict.ts";
import type { RunStatus } from "../../../client/index.ts";
import { OUTCOME_WORDS, STATUS_WORDS, type Tone } from "../words/outcomes.ts";
import { FACT_WORDS, type Facts } from "../words/sources.ts";

export const Badge = ({
  tone,
  title,
  children,
}: {
  tone: Tone;
  title?: string;
  children: ComponentChildren;
}): VNode => (
  <span class="badge" data-tone={tone} title={title}>
    {children}
  </span>
);

export function OutcomeBadge({ outcome }: { outcome: Outcome }): VNode {
  const { tone, icon: Icon, label, meaning } = OUTCOME_WORDS[outcome];
  return (
    <Badge tone={tone} title={meaning}>
      <Icon />
      {label}
    </Badge>
  );
}

export const StatusBadge = ({ status }: { status: RunStatus }): VNode => (
  <Badge tone={STATUS_WORDS[status].tone}>{STATUS_WORDS[status].label}</Badge>
);

export const FactBadges = ({ facts }: { facts: Facts }): VNode => (
  <span class="badges">
    {FACT_WORDS.filter(({ holds }) => holds(facts)).map(({ label, tone, meaning }) => (
      <Badge key={label} tone={tone} title={meaning}>
        {label}
      </Badge>
    ))}
  </span>
);

export const RuleName = ({ rule }: { rule: string }): VNode => (
  <span class="rule-name">
    {/^P\d+$/.test(rule) && <span class="rule-id">{rule}</span>} {ruleWords(rule).title}
  </span>
);
