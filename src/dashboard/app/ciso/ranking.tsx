import type { VNode } from "preact";
import { isAllowed, type Outcome } from "../../../../policies/verdict.ts";
import type { Overview } from "../../../client/index.ts";
import { RuleName } from "../parts/badges.tsx";
import { Card } from "../parts/layout.tsx";
import { linkTo } from "../shell/address.ts";
import { count } from "../words/format.ts";
import { OUTCOME_WORDS } from "../words/outcomes.ts";
import { totalOf } from "./outcome-chart.tsx";

const FLAGGED = ["hard_blocked", "error", "suspicious_marked"] as const;

/** The overview counts an allowed call only if it was not held, and so do its links to the log. */
export const heldFilter = (outcome: Outcome): string | undefined => (isAllowed({ outcome }) ? "false" : undefined);

interface Props {
  readonly title: string;
  /** The audit log's filter for these names. */
  readonly filter: "rule" | "tool_name" | "sender_domain";
  readonly about?: string;
  readonly entries: readonly (Overview["rules"][number] & { unverified?: number })[];
  readonly since: string;
}

export function Ranking({
  title,
  about = "By calls stopped, then by calls flagged.",
  filter,
  entries,
  since,
}: Props): VNode {
  const most = Math.max(...entries.map(({ counts }) => totalOf(counts)));
  return (
    <Card title={title} about={about}>
      {entries.length === 0 && <p class="card-body muted">None in this period.</p>}
      <ol class="ranking">
        {entries.map(({ name, counts, unverified }) => {
          const present = FLAGGED.filter((outcome) => counts[outcome] > 0);
          const [worst = "hard_blocked"] = present;
          const figures = present.map(
            (outcome) => `${count(counts[outcome])} ${OUTCOME_WORDS[outcome].label.toLowerCase()}`,
          );
          return (
            <li key={name}>
              <a
                href={linkTo("log", { [filter]: name, outcome: worst, since, held: heldFilter(worst) })}
                title={`${name}: ${figures.join(", ")}`}
              >
                {filter === "rule" ? <RuleName rule={name} /> : <span>{name}</span>}
                <span class="muted small">
                  {figures[0]}
                  {unverified ? `, ${count(unverified)} not verified` : ""}
                </span>
                <span class="ranking-bar">
                  {present.map((outcome) => (
                    <i
                      key={outcome}
                      data-tone={OUTCOME_WORDS[outcome].tone}
                      style={{ width: `${(100 * counts[outcome]) / most}%` }}
                    />
                  ))}
                </span>
              </a>
            </li>
          );
        })}
      </ol>
    </Card>
  );
}
