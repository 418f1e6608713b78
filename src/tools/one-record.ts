/**
 * L10. What a tool stores comes back as one record, where nothing shows that a sender's address stands beside other data.
 * An address can take the extractor over or begin a link, so such text is stored as posing a question about that data.
 */
import {
  join,
  joinContent,
  type Label,
  posing,
  restoreArgumentLabel,
  type StoredLabel,
  storeLabel,
} from "../../interpreter/index.ts";
import { joinsEnvelopeToSecret } from "../../policies/links.ts";

export function storeAsOneRecord(label: Label): StoredLabel {
  const { content, choice } = label;
  return storeLabel({ content: joinsEnvelopeToSecret(label) ? posing(content, content.readers) : content, choice });
}

/** The label of text that is made by appending one stored text to another. */
export function joinStored(a: StoredLabel, b: StoredLabel): StoredLabel {
  const [first, second] = [restoreArgumentLabel(a), restoreArgumentLabel(b)];
  return storeAsOneRecord({
    content: joinContent(first.content, second.content),
    choice: join(first.choice, second.choice),
  });
}
