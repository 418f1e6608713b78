import { Archive, FileText, KeyRound, type LucideIcon, Mail, ScanText, Split, Variable } from "lucide-preact";
import type { VNode } from "preact";
import { captionOf, type GraphNode } from "../../../workbench/graph/index.ts";
import { placeText } from "../../../workbench/stages.ts";
import { shortId } from "../words/format.ts";
import { OUTCOME_WORDS, type Tone } from "../words/outcomes.ts";

const KINDS: Record<GraphNode["kind"], { readonly icon: LucideIcon; readonly name?: string }> = {
  call: { icon: FileText },
  record: { icon: FileText },
  extraction: { icon: ScanText, name: "Quarantined model" },
  secret: { icon: KeyRound, name: "Secret" },
  input: { icon: Variable, name: "Stored variable" },
  plan: { icon: Split },
  stored: { icon: Archive, name: "Earlier run" },
};

function looksOf(node: GraphNode): { icon: LucideIcon; tone: Tone; standing: string } {
  if (node.outcome) {
    const { icon, tone, label } = OUTCOME_WORDS[node.outcome];
    return { icon, tone, standing: node.rule ? `${label} · ${node.rule}` : label };
  }
  const facts = (["untrusted", "raw", "steered"] as const).filter((fact) => node[fact]);
  const icon = node.title === "mail" ? Mail : KINDS[node.kind].icon;
  return { icon, tone: node.untrusted ? "warn" : "plain", standing: facts.join(", ") || "trusted" };
}

export function NodeBox({ node, current }: { node: GraphNode; current: boolean }): VNode {
  const { kind, title, count, line, round, turn, senderDomain, mailId, variableId } = node;
  const { icon: Icon, tone, standing } = looksOf(node);
  const name = [KINDS[kind].name ?? title, mailId && shortId(mailId)];
  const where = [
    kind !== "record" && line && placeText(node, round !== undefined),
    variableId && round === undefined && shortId(variableId),
  ];
  return (
    <div class="node" data-tone={tone} data-kind={kind} aria-current={current} title={captionOf(node).join("\n")}>
      <Icon />
      <strong>{name.filter(Boolean).join(" ")}</strong>
      <span class="muted">
        {[
          count > 1 && `×${count}`,
          turn !== undefined && `turn ${turn + 1}`,
          ...(senderDomain ? [senderDomain] : where),
        ]
          .filter(Boolean)
          .join(" · ")}
      </span>
      <span class="node-standing">{standing}</span>
    </div>
  );
}
