/** Calls in plain words. Whatever a sentence quotes is set in a box, so that no subject can pass for our own words. */
import type { VNode } from "preact";
import type { Call, Description, RunReply } from "../../../client/index.ts";
import { fateOf, type KnownCall, type RunState } from "../words/actions.ts";
import { Badge } from "./badges.tsx";
import { Excerpt } from "./excerpt.tsx";
import { MailAddress, Verbatim } from "./text.tsx";

export const Sentence = ({ of, audience }: { of: Description; audience: Call["audience"] }): VNode => (
  <span class="sentence">
    {of.sentence.map(({ text, quoted }, index) =>
      quoted ? (
        <q key={index}>
          {audience !== "public" && audience.includes(text) ? <MailAddress address={text} /> : <Verbatim text={text} />}
        </q>
      ) : (
        text
      ),
    )}
  </span>
);

export function FateBadges({ call, run }: { call: KnownCall; run: RunState }): VNode {
  const { tone, text } = fateOf(call, run);
  return (
    <>
      {call.edited && <Badge tone="plain">edited</Badge>}
      <Badge tone={tone}>{text}</Badge>
    </>
  );
}

/** Each with what has become of it. */
export const Actions = ({
  calls,
  run,
}: {
  calls: readonly Call[];
  run: Pick<RunReply, "status" | "approval_id">;
}): VNode => (
  <Excerpt items={calls}>
    {(shown) => (
      <ul class="actions">
        {shown.map((call, index) => (
          <li key={index}>
            {call.description ? <Sentence of={call.description} audience={call.audience} /> : <code>{call.tool}</code>}
            <span class="badges">
              <FateBadges call={call} run={run} />
            </span>
          </li>
        ))}
      </ul>
    )}
  </Excerpt>
);
