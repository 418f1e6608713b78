/**
 * L10. What a tool stores comes back as one record, where nothing shows that a sender's address stands beside other data.
 * An address can take the extractor over or begin a link, so such text is stored as posing a question about that data.
 */
import {
  asksAbout,
  join,
  joinContent,
  type Label,
  posing,
  restoreArgumentLabel,
  type StoredLabel,
  storeLabel,
  storeVariableLabel,
} from "../../interpreter/index.ts";
import { joinsEnvelopeToSecret } from "../../policies/links.ts";

/** The only way from a label to what a tool stores. An argument for a later call keeps its records, and so its recipients. */
export function labelToStore(label: Label, { keepsRecords = false } = {}): StoredLabel {
  const { content, choice } = label;
  const asOneRecord = { content: joinsEnvelopeToSecret(label) ? posing(content, content.readers) : content, choice };
  return keepsRecords ? storeVariableLabel(asOneRecord) : storeLabel(asOneRecord);
}

/**
 * The label of text that is made by appending one stored text to another. L20: an outsider who decides how often closed text
 * grows, even by the plan's own words, picks what a later test of its length sees.
 */
export function joinStored(a: StoredLabel, b: StoredLabel): StoredLabel {
  const [first, second] = [restoreArgumentLabel(a), restoreArgumentLabel(b)];
  const content = joinContent(first.content, second.content);
  return labelToStore({
    content: asksAbout(second.choice, first.content) ? posing(content, first.content.readers) : content,
    choice: join(first.choice, second.choice),
  });
}
