/**
 * Leads from a source back to the text of its record, as the tool returned it. That is where a record's links are read,
 * so nothing that the extractor or the plan says can add one. A resumed or replayed run has the same results, and so
 * the same links. A stored label leads nowhere, since its record's text is not at hand.
 */
import { DeferredText, type Json, type Labelling, type Source } from "../../../interpreter/index.ts";
import { linksIn } from "../../../policies/own-links.ts";

type Text = string | DeferredText;
type RecordName = Labelling["record"];

interface Piece {
  readonly texts: Text[];
  /** The field that each is in. */
  readonly fields: (string | undefined)[];
  /** With the number of texts that were loaded when they were found. */
  links?: { readonly found: ReadonlySet<string>; readonly loaded: number };
}

interface Result {
  readonly value: Json;
  readonly labels: Labelling;
  /** What a page's relative links are relative to. */
  readonly url: string | undefined;
  /** By record. Few results are ever asked for them. */
  pieces?: Map<string, Piece>;
}

const keyOf = (record: RecordName): string => (record ? `${record.kind} ${record.id}` : "");

/** What a run wrote into a record is not its author's text. */
const isStored = ({ parts, stored }: Labelling, field?: string): boolean =>
  (parts?.find(({ fields }) => fields.includes(field as string)) ?? { stored }).stored !== undefined;

function collect(value: unknown, labels: Labelling, pieces: Map<string, Piece>, field?: string): void {
  if (typeof value === "string" || value instanceof DeferredText) {
    const key = keyOf(labels.record);
    if (!pieces.has(key)) pieces.set(key, { texts: [], fields: [] });
    if (isStored(labels, field)) return;
    pieces.get(key)?.texts.push(value);
    pieces.get(key)?.fields.push(field);
  } else if (typeof value === "object" && value !== null) {
    const nested = (Array.isArray(value) ? labels.items : labels.fields) ?? {};
    for (const [name, inner] of Object.entries(value)) {
      const own = field === undefined && Object.hasOwn(nested, name) && (nested as Record<string, Labelling>)[name];
      if (own) collect(inner, own, pieces);
      else collect(inner, labels, pieces, field ?? name);
    }
  }
}

/** A deferred text that is not loaded has not been read, so no value was made from it. */
const loadedIn = ({ texts }: Piece): string[] =>
  texts.flatMap((text) => (typeof text === "string" ? text : (text.text ?? [])));

export class RecordTexts {
  private readonly results = new Map<Source["origin"], Result>();

  /** `origin` is the one that all sources of the result share. */
  add(origin: Source["origin"], value: Json, labels: Labelling, url: string | undefined): void {
    this.results.set(origin, { value, labels, url });
  }

  textsOf(source: Source): string[] {
    return loadedIn(this.pieceOf(source));
  }

  /** Only the texts of the fields that this source stands for. */
  fieldsOf(source: Source): { field: string | undefined; text: string }[] {
    const { texts, fields } = this.pieceOf(source);
    return texts.flatMap((each, index) => {
      const [field, text] = [fields[index], typeof each === "string" ? each : each.text];
      return text !== undefined && (source.fields?.includes(field as string) ?? true) ? { field, text } : [];
    });
  }

  linksOf(source: Source): ReadonlySet<string> {
    const piece = this.pieceOf(source);
    const texts = loadedIn(piece);
    if (piece.links?.loaded !== texts.length)
      piece.links = { found: linksIn(texts, this.results.get(source.origin)?.url), loaded: texts.length };
    return piece.links.found;
  }

  private pieceOf({ origin, record }: Source): Piece {
    const result = this.results.get(origin);
    if (result && !result.pieces) {
      result.pieces = new Map();
      collect(result.value, result.labels, result.pieces);
    }
    return result?.pieces?.get(keyOf(record)) ?? { texts: [], fields: [] };
  }
}
