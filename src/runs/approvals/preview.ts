/**
 * A pending call as a person is shown it. It is made from the call's verdict alone, so it shows what the rules judged, and
 * showing it reads nothing. The words are the tool's, and who wrote each record comes from that record's label.
 */
import type { Json, JsonObject } from "../../../interpreter/index.ts";
import type { Reference, Tool } from "../../tools/tool.ts";
import { type DescribedCall, type Phrase, type RecordWords, Sentence, sentence } from "../../tools/wording.ts";
import type { AddressPlace, VerdictEntry } from "../journal/entries.ts";

export interface RecordPreview extends RecordWords {
  /** The argument that points at it. */
  readonly field: string;
  readonly kind?: string;
  readonly id?: string;
  readonly author?: string;
  /** Whether the author is authenticated. */
  readonly verified: boolean;
  /** The call only answers it. */
  readonly answered: boolean;
  /** Some of it is left out here. */
  readonly cut: boolean;
}

export interface Preview {
  /** The sentence as one line of plain text, in which no quoted text can close its quotes. */
  readonly summary: string;
  readonly sentence: readonly Phrase[];
  readonly records: readonly RecordPreview[];
  /** Of each recipient that `extract()` gave. */
  readonly addresses: readonly AddressPlace[];
}

type Previewed = Pick<VerdictEntry, "tool" | "args" | "audience"> &
  Partial<Pick<VerdictEntry, "sent" | "resolution" | "addresses">>;

/** A fault in a tool's wording must not keep its call from being decided. */
function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

const textIn = (...values: unknown[]): string | undefined => values.find((value) => typeof value === "string");

function wordsOf(fields: JsonObject, tool: Tool | undefined): RecordWords {
  const usual = { title: textIn(fields.title, fields.subject, fields.name), text: textIn(fields.text, fields.body) };
  const { title, date, text, attachments }: RecordWords = attempt(() => tool?.preview?.(fields)) ?? {
    ...usual,
    date: textIn(fields.date),
  };
  const names = Array.isArray(attachments) ? attachments.map(String) : undefined;
  return { title: textIn(title), date: textIn(date), text: textIn(text), attachments: names };
}

function recordOf({ field, labels, fields, cut, repliedTo = false }: Reference, tool: Tool | undefined): RecordPreview {
  const { record, author } = labels ?? {};
  const written = { author: author?.address, verified: author?.authenticated ?? false };
  const isCut = fields === undefined || cut !== undefined;
  return {
    field,
    kind: record?.kind,
    id: record?.id,
    ...written,
    ...wordsOf((fields ?? {}) as JsonObject, tool),
    answered: repliedTo,
    cut: isCut,
  };
}

function genericSentence({ tool, audience }: Previewed, records: readonly RecordPreview[]): Sentence {
  const titles = records.flatMap(({ title }) => title || []);
  const on = titles.length > 0 ? sentence` on ${titles}` : undefined;
  const reaching = audience.length > 0 ? sentence`, reaching ${audience}` : undefined;
  const name = new Sentence([{ text: tool }]);
  return sentence`Use ${name}${on}${audience === "public" ? sentence`, for anyone to see` : reaching}`;
}

/** Any mark that could be read as a quote's end. An apostrophe inside a word cannot. */
const QUOTE_MARK = /[\\`´ʺˮ˝″‶〃״]|(?<!\p{L})\p{Quotation_Mark}|(?!['’]\p{L})\p{Quotation_Mark}/gu;

const plainly = ({ text, quoted }: Phrase): string =>
  quoted ? `"${text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, "\ufffd").replace(QUOTE_MARK, "\\$&")}"` : text;

export function previewOf(call: Previewed, tools: readonly Tool[]): Preview {
  const tool = tools.findLast(({ name }) => name === call.tool);
  const found = (call.resolution?.refers ?? []).filter(({ labels }) => labels !== undefined);
  const records = found.map((reference) => recordOf(reference, tool));
  const described = (args: Json): DescribedCall<unknown> => ({
    args: tool?.parse(args),
    recipients: call.audience === "public" ? [] : call.audience,
    records: Object.fromEntries(records.map((record) => [record.field, record])),
  });
  const own = attempt(() => tool?.describe?.(described(call.sent ?? call.args)));
  // In a mere string, the tool's words can no longer be told from an outsider's.
  const { phrases } = own instanceof Sentence ? own : genericSentence(call, records);
  return { summary: phrases.map(plainly).join(""), sentence: phrases, records, addresses: call.addresses ?? [] };
}
