import type { VNode } from "preact";
import { ruleWords } from "../../../../policies/explanations.ts";
import type { Outcome } from "../../../../policies/verdict.ts";
import { OUTCOME_WORDS } from "../words/outcomes.ts";
import { plainReason } from "../words/reasons.ts";
import { RuleName } from "./badges.tsx";
import { Verbatim } from "./text.tsx";

/** What a rule is for, and what it said of this call. */
export const Explained = ({ finding }: { finding: { rule: string; outcome: Outcome; reason: string } }): VNode => (
  <div class="finding" data-tone={OUTCOME_WORDS[finding.outcome].tone}>
    <h3>
      <RuleName rule={finding.rule} />
    </h3>
    <p>{ruleWords(finding.rule).explanation}</p>
    <blockquote>
      <Verbatim text={plainReason(finding.reason)} />
    </blockquote>
  </div>
);
