/** What a run knows of where its values came from, beyond their labels. The rules on naming ask it. */
import { DeferredText, type Json, type JsonSchema, type Labeller, type Source } from "../../../interpreter/index.ts";
import type { Creations } from "../../../policies/created.ts";
import { isVouchedFor, type Provenance } from "../../../policies/naming.ts";
import { recordKey } from "../../../policies/stages.ts";
import { alternativesOf } from "../../models/schema.ts";
import type { KeptValue } from "../conversation/kept.ts";
import type { RunState } from "../state.ts";
import { RecordTexts } from "./record-texts.ts";

/** Longer text names nothing, and looking it up would make V8 copy a text that grows between calls. */
export const isShortText = (value: unknown): value is string => typeof value === "string" && value.length <= 1000;

export class RunProvenance implements Provenance, Creations {
  readonly records = new RecordTexts();
  private readonly run: RunState;
  private readonly soleMatches = new Set<unknown>();
  private readonly earlierLiterals = new Set<unknown>();
  private readonly earlierLinks = new Map<string, ReadonlySet<string>>();

  constructor(run: RunState) {
    this.run = run;
  }

  isLiteral(value: unknown): boolean {
    const { name, address, timeZone } = this.run.request.user;
    const isUsers = value === name || value === address || value === timeZone;
    const wasLiteral = (typeof value !== "string" || isShortText(value)) && this.earlierLiterals.has(value);
    return isUsers || wasLiteral || this.run.stages.spellsOut(value);
  }

  isSoleMatch(value: unknown): boolean {
    return (typeof value !== "string" || isShortText(value)) && this.soleMatches.has(value);
  }

  decidedOnTextFrom(tool: string): boolean {
    return this.run.history.toolsWithText.has(tool);
  }

  isLookup(tool: string): boolean {
    return this.run.tools.named(tool)?.signature.lookup ?? false;
  }

  wasCreated({ origin: { step, tool } }: Source): boolean {
    return step !== undefined && tool !== undefined && this.run.tools.named(tool)?.signature.creates === true;
  }

  textsOf(source: Source): readonly string[] {
    return this.records.textsOf(source);
  }

  linksOf(source: Source): ReadonlySet<string> {
    const isCarried = source.origin.step === undefined && source.origin.line === undefined;
    const earlier = isCarried && source.record && this.earlierLinks.get(recordKey(source.record));
    return earlier || this.records.linksOf(source);
  }

  /** Takes in what an earlier turn knew of a value that it left. */
  addKept({ literals = [], soleMatches = [], links = [] }: KeptValue): void {
    for (const value of literals) this.earlierLiterals.add(value);
    for (const value of soleMatches) this.soleMatches.add(value);
    for (const [record, found] of links) this.earlierLinks.set(record, new Set(found));
    this.run.output.addPlanTexts(literals.filter((value) => typeof value === "string"));
  }

  /**
   * Remembers the trusted values of a result that are not one among several. The fields of a record are not
   * alternatives to each other, but the entries of an object that nothing describes may be.
   */
  addSoleMatches(value: Json, labeller: Labeller, schema: JsonSchema, isRecord: boolean): void {
    // Like any long text, it names nothing.
    if (value instanceof DeferredText) return;
    if (typeof value !== "object" || value === null) {
      const { content, choice } = labeller.own;
      const isName = typeof value !== "string" || isShortText(value);
      if (isName && isVouchedFor(content) && isVouchedFor(choice)) this.soleMatches.add(value);
    } else if (Array.isArray(value)) {
      const items = [schema, ...alternativesOf(schema)].find((each) => each.items)?.items as JsonSchema | undefined;
      if (value.length === 1) this.addSoleMatches(value[0] as Json, labeller.child(0), items ?? {}, true);
    } else {
      const fields = ([schema, ...alternativesOf(schema)].find((each) => each.properties)?.properties ?? {}) as Record<
        string,
        JsonSchema
      >;
      const entries = Object.entries(value);
      for (const [key, field] of entries) {
        if (isRecord || entries.length === 1 || Object.hasOwn(fields, key))
          this.addSoleMatches(field as Json, labeller.child(key), fields[key] ?? {}, false);
      }
    }
  }
}
