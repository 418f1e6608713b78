/** Where a block comes of something that a tool left undeclared, its reason says which declaration would matter. */
import { recordsIn, type Source, type Sources, sourcesIn } from "../interpreter/index.ts";
import type { Recipient } from "./call.ts";

/** A reason is no more than a hint, so it is not worth a walk through a whole mailbox. */
const EFFORT = 2000;

const isUndividedResult = ({ origin, record, fields, looselyMixed }: Source): boolean =>
  origin.kind === "record" && looselyMixed && !record && !fields;

/** A sentence, with a space before it, if the set holds a result that no tool divided into records. */
export function adviceOnLabels(set: Sources): string {
  const result = sourcesIn(set, { where: (node) => node.outsiderText, effort: EFFORT }).find(isUndividedResult);
  if (!result) return "";
  return ` The result of ${result.origin.tool} has one label for all of it: declare each item as a record, with its members, and the list's \`shape\` as an envelope.`;
}

export function adviceOnMembers({ content }: Recipient): string {
  const record = recordsIn(content).find(({ members }) => members === undefined);
  return record ? ` A record of the kind '${record.kind}' declares no members.` : adviceOnLabels(content);
}
