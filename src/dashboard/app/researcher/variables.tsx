import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RunTimeline, SourcesView, ValueView } from "../../../client/index.ts";
import { Badge, FactBadges } from "../parts/badges.tsx";
import { Details } from "../parts/layout.tsx";
import { Verbatim } from "../parts/text.tsx";

const Facts = ({ of }: { of: SourcesView }): VNode => <FactBadges facts={{ ...of, public: of.readers === "public" }} />;

function readersOf({ readers, moreReaders }: SourcesView): string {
  if (readers === "public") return "anyone";
  return ["the user", ...readers, ...(moreReaders > 0 ? [`${moreReaders} more`] : [])].join(", ");
}

const Sources = ({ of }: { of: SourcesView }): VNode => (
  <Verbatim text={`From ${of.origins.join("; ") || "the plan"}. Readable by ${readersOf(of)}.`} />
);

function Variable({ value: { name, text, label, partial, parts, from } }: { value: ValueView }): VNode {
  const [open, setOpen] = useState(false);
  return (
    <details class="variable" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <code>
          <b>
            <Verbatim text={name} />
          </b>{" "}
          <Verbatim text={text} />
        </code>
        <span class="badges">
          {from && <Badge tone="plain">from {from}</Badge>}
          <Facts of={label.content} />
          {label.content.trusted && !label.choice.trusted && <Badge tone="warn">untrusted choice</Badge>}
        </span>
      </summary>
      {open && (
        <>
          <Details
            of={{
              Content: <Sources of={label.content} />,
              Choice: <Sources of={label.choice} />,
              Partial: partial && "Only its first parts are kept. The whole may be less trusted, or more private.",
            }}
          />
          {parts?.map((part, index) => (
            <Variable key={index} value={part} />
          ))}
        </>
      )}
    </details>
  );
}

export const Variables = ({ step: { variables, context } }: { step: RunTimeline["step"] }): VNode => (
  <section aria-label="Variables">
    <h3 class="pane-title">Variables</h3>
    <div class="variables">
      {variables.length === 0 && <p class="muted">No variable has a value yet.</p>}
      {variables.map((value) => (
        <Variable key={value.name} value={value} />
      ))}
    </div>
    <h3 class="pane-title">
      Context <Facts of={{ ...context, raw: false }} />
    </h3>
    <p class="context muted small">
      What decided that the run got here. <Sources of={context} />
    </p>
  </section>
);
