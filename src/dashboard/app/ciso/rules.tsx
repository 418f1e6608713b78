import type { VNode } from "preact";
import { RULE_GROUPS, RULES } from "../../../../policies/explanations.ts";
import { Badge, RuleName } from "../parts/badges.tsx";
import { Card, Page } from "../parts/layout.tsx";
import { useSession } from "../shell/session.ts";
import { FACT_WORDS } from "../words/sources.ts";

export function RulesPage(): VNode {
  const { policy, approvals } = useSession().me;
  return (
    <Page
      title="Rules"
      about={`The rules that ship with CaMeL. Your organisation uses the policy “${policy.name}”, with approvals ${approvals ? "on" : "off"}.`}
    >
      {Object.entries(RULE_GROUPS).map(([group, { title, about }]) => (
        <Card key={group} title={title} about={about}>
          <dl class="glossary">
            {[...RULES]
              .filter(([, words]) => words.group === group)
              .map(([rule, { explanation }]) => (
                <div key={rule}>
                  <dt>
                    <RuleName rule={rule} />
                  </dt>
                  <dd>{explanation}</dd>
                </div>
              ))}
          </dl>
        </Card>
      ))}
      <Card
        title="Labels"
        about="Every value carries these facts, and the rules decide by them alone. An outsider is anyone but the user."
      >
        <dl class="glossary">
          {FACT_WORDS.map(({ label, tone, meaning }) => (
            <div key={label}>
              <dt>
                <Badge tone={tone}>{label}</Badge>
              </dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
      </Card>
    </Page>
  );
}
