import type { VNode } from "preact";
import type { TraceStep } from "../../../client/index.ts";
import { DELIVERY_WORDS } from "../../../tools/delivery.ts";
import { placeText } from "../../../workbench/stages.ts";
import { Badge, FactBadges, OutcomeBadge } from "../parts/badges.tsx";
import { Excerpt } from "../parts/excerpt.tsx";
import { Card } from "../parts/layout.tsx";
import { linkKeepingQuery } from "../shell/address.ts";
import { counted, shortId } from "../words/format.ts";

export type VerdictStep = Extract<TraceStep, { type: "verdict" }>;

export function audienceOf({ audience }: VerdictStep): string | undefined {
  if (audience === "public") return "Public";
  return audience > 0 ? counted(audience, "recipient") : undefined;
}

function planWords({ round, after }: Extract<TraceStep, { type: "plan" }>): string {
  if (round === 0) return "The plan was made, before any mail was read";
  const cause = after?.code === "replan" ? "asked for it" : `failed${after ? ` with ${after.code}` : ""}`;
  const approval = after?.needsApproval ? ". An outsider had a say in that, so its writes need approval" : "";
  return `Plan ${round + 1} was made, since the one before it ${cause}${approval}`;
}

function Happening({ step }: { step: TraceStep }): VNode {
  switch (step.type) {
    case "plan":
      return <span>{planWords(step)}</span>;
    case "carried":
      return <span>A value that turn {step.turn + 1} of the conversation left was loaded</span>;
    case "input":
      return <span>The stored variable {shortId(step.variable_id)} was loaded</span>;
    case "approval":
      return <span>{step.limits ? "The user let the run go on past a limit" : "The pending calls were decided"}</span>;
    case "texts":
      return (
        <span>
          The run loaded {counted(step.count, "text")} that <code>{step.tool}</code> had found
        </span>
      );
    case "wait":
      return (
        <span>
          <code>{step.tool}</code> found nothing yet, and the run waited
        </span>
      );
    case "unused-answers":
      return <span>The run stopped, and kept {counted(step.count, "answer")} that it had asked for ahead</span>;
    case "extraction":
      return (
        <>
          <span>
            The quarantined model {step.answered ? "made" : "could not make"} <code>{shortId(step.variable_id)}</code>
          </span>
          <FactBadges facts={{ ...step.trace.content, raw: false }} />
        </>
      );
    case "result":
      return (
        <>
          <code>{step.tool}</code>
          {step.delivery ? (
            <span>When the call ended: {DELIVERY_WORDS[step.delivery]}</span>
          ) : (
            <Badge tone="fault">{step.answer === "error" ? "Failed" : "Fate unknown"}</Badge>
          )}
        </>
      );
    case "verdict":
      return (
        <>
          <a href={step.log_id && linkKeepingQuery(`log/${step.log_id}`)}>
            <code>{step.tool}</code>
          </a>
          <span class="badges">
            {step.held && <Badge tone="plain">{step.skipped ?? "held"}</Badge>}
            <OutcomeBadge outcome={step.outcome} />
          </span>
        </>
      );
  }
}

/** A tool's plain answer adds nothing to its verdict, and a verdict with no audit row repeats an earlier one. */
function isNews(step: TraceStep): boolean {
  if (step.type === "result") return step.answer !== "value" || step.delivery !== undefined;
  return step.type !== "verdict" || step.log_id !== undefined;
}

export function RunSteps({ steps, current }: { steps: readonly TraceStep[]; current?: TraceStep }): VNode {
  const news = steps.filter(isNews);
  return (
    <Card title="Trace" about="What the run did, in order.">
      <Excerpt items={news} around={current && news.indexOf(current)}>
        {(shown) => (
          <ol class="steps">
            {shown.map((step, index) => (
              <li key={index} aria-current={step === current}>
                <span class="muted small">{"line" in step && step.line ? placeText(step) : ""}</span>
                <Happening step={step} />
              </li>
            ))}
          </ol>
        )}
      </Excerpt>
    </Card>
  );
}
