/**
 * Loads the texts that tools' results have deferred, when the plan reads them, and journals them, so that a resumed or
 * replayed run needs no tool for a text that it has read before. A result's texts are grouped in pages, in their order,
 * and a page is loaded as one. So reading them all takes few requests, and reading a short one never loads a long one.
 */
import pLimit from "p-limit";
import { DeferredText, type Json, type TextAddress } from "../../interpreter/index.ts";
import type { DeferredField } from "../tools/deferred.ts";
import type { RunState } from "./state.ts";
import { endsRun, failure } from "./stop.ts";
import { RunContext } from "./tool-context.ts";

const PAGE_CHARACTERS = 2 ** 20;

/** Texts by key, for one tool. */
type Known = Map<string, string>;

class Page {
  readonly keys: string[] = [];
  length = 0;
  /** It has been asked for, so a text that joined it now might not be loaded with it. */
  isSealed = false;
  readonly known: Known;
  private readonly tool: string;
  private readonly texts: DeferredTexts;
  private loading: Promise<void> | undefined;

  constructor(texts: DeferredTexts, tool: string, known: Known) {
    this.texts = texts;
    this.tool = tool;
    this.known = known;
  }

  /** A failure is forgotten, since it may have been a scout's. */
  load(): Promise<void> {
    this.isSealed = true;
    this.loading ??= this.texts.load(this.tool, this.keys).finally(() => {
      this.loading = undefined;
    });
    return this.loading;
  }
}

class PagedText extends DeferredText {
  readonly address: TextAddress;
  private readonly page: Page;

  constructor(page: Page, address: TextAddress) {
    super();
    this.page = page;
    this.address = address;
  }

  get text(): string | undefined {
    return this.page.known.get(this.address.key);
  }

  load(): Promise<void> {
    return this.page.load();
  }
}

type Container = Record<string | number, unknown>;

const copyOf = (container: unknown): Container =>
  (Array.isArray(container) ? [...container] : { ...(container as Container) }) as Container;

/** Sets the field at `path` in `copy`, a copy of `original`, and copies each container on the way that they still share. */
function setAt(copy: Container, original: Container, path: DeferredField["path"], value: unknown, depth = 0): void {
  const name = path[depth] as string | number;
  if (!Object.hasOwn(original, name)) throw failure("journal-mismatch", "A result lacks a field that it defers.");
  if (depth === path.length - 1) {
    copy[name] = value;
    return;
  }
  if (copy[name] === original[name]) copy[name] = copyOf(original[name]);
  setAt(copy[name] as Container, original[name] as Container, path, value, depth + 1);
}

export class DeferredTexts {
  private readonly run: RunState;
  private readonly byTool = new Map<string, Known>();
  private readonly openPages = new Map<string, Page>();
  /** One page at a time, so that the journal's limit stops a run before it holds many long texts. */
  private readonly inTurn = pLimit(1);

  constructor(run: RunState) {
    this.run = run;
    for (const entry of run.ports.past ?? []) {
      if (entry.type === "texts") for (const [key, text] of entry.texts) this.knownOf(entry.tool).set(key, text);
    }
  }

  /** A result as the interpreter takes it, with a `DeferredText` in each of these fields. */
  placeIn(value: Json, tool: string, fields: readonly DeferredField[]): Json {
    const placed = copyOf(value);
    this.openPages.delete(tool);
    for (const { path, key, length } of fields)
      setAt(placed, value as Container, path, this.textAt({ tool, key, length }));
    this.openPages.delete(tool);
    return placed as Json;
  }

  /** It shares a page with the texts that were asked for just before it, if there is room. */
  textAt(address: TextAddress): DeferredText {
    const { tool, key, length } = address;
    let page = this.openPages.get(tool);
    if (!page || page.isSealed || page.length + length > PAGE_CHARACTERS)
      page = new Page(this, tool, this.knownOf(tool));
    this.openPages.set(tool, page);
    page.keys.push(key);
    page.length += length;
    return new PagedText(page, address);
  }

  loadAll(tool: string, fields: readonly DeferredField[]): Promise<void> {
    return this.load(
      tool,
      fields.map(({ key }) => key),
    );
  }

  load(tool: string, keys: readonly string[]): Promise<void> {
    const known = this.knownOf(tool);
    return this.inTurn(async () => {
      const wanted = [...new Set(keys)].filter((key) => !known.has(key));
      if (wanted.length === 0) return;
      const loaded = await this.ask(tool, wanted);
      const texts = wanted.map((key, index) => [key, loaded[index] as string] as const);
      this.run.journal.record(() => ({ type: "texts", tool, texts }));
      for (const [key, text] of texts) known.set(key, text);
    });
  }

  private async ask(name: string, keys: readonly string[]): Promise<readonly string[]> {
    const { run } = this;
    run.interruption.check();
    if (run.ports.replay) throw failure("diverged", `The journal does not hold this text of ${name}.`);
    const tool = run.tools.named(name);
    const load = async () => ({ value: await tool.load?.(keys, new RunContext(run)) });
    try {
      const { value: texts } = await run.interruption.wait(run.ports.share?.perform(tool, load) ?? load());
      if (texts?.length === keys.length && keys.every((_, index) => typeof texts[index] === "string")) return texts;
      throw new TypeError("`load` must give one string for each key.");
    } catch (fault) {
      if (endsRun(fault)) throw fault;
      throw failure("tool-failed", `${name} could not load a text of its result.`, undefined, fault);
    }
  }

  private knownOf(tool: string): Known {
    const known = this.byTool.get(tool) ?? new Map();
    this.byTool.set(tool, known);
    return known;
  }
}
