/** Values and labels as plain JSON of a bounded size. */
import {
  bothSets,
  type Contents,
  Heap,
  join,
  joinContent,
  type Label,
  PLAN,
  type Source,
  type Sources,
  sourcesIn,
} from "../../../interpreter/index.ts";
import { shortened } from "../../util/brief.ts";
import { placeText } from "../stages.ts";
import type { Still } from "./snapshot.ts";

const MOST_READERS = 5;
const MOST_ORIGINS = 4;
const EFFORT = 200;
const LONGEST_TEXT = 200;

export interface SourcesView {
  readonly trusted: boolean;
  readonly raw: boolean;
  readonly steered: boolean;
  /** Besides the user. `moreReaders` counts those left off. */
  readonly readers: "public" | readonly string[];
  readonly moreReaders: number;
  /** The latest few, such as `email.search, line 2`. None means the plan alone. */
  readonly origins: readonly string[];
}

export interface LabelView {
  readonly content: SourcesView;
  readonly choice: SourcesView;
}

export interface ValueView {
  /** A variable's name, or a part's key. */
  readonly name: string;
  /** One line, such as `"Hello"`, `42` or `Array(1000)`. */
  readonly text: string;
  /** For a container, joined over what the snapshot holds of it. */
  readonly label: LabelView;
  /** The snapshot holds only some of it, so the whole may be less trusted or more private. */
  readonly partial: boolean;
  readonly parts?: readonly ValueView[];
  /** For a variable that the plan did not declare: `an earlier plan`, or such as `turn 2`. */
  readonly from?: string;
}

/** `staged` says that the run has more than one plan. */
export function originOf({ origin }: Source, staged: boolean): string {
  const { kind, tool, line, turn, variableId } = origin;
  const name = tool ?? (kind === "variable" ? "extract" : kind);
  if (turn !== undefined) return `${kind === "stored" ? "many or stored sources" : name}, turn ${turn + 1}`;
  if (line === undefined) return variableId ? `$${variableId}` : "an earlier run";
  return `${name}, ${placeText(origin, staged)}`;
}

export function viewSources(set: Sources, staged = false): SourcesView {
  const { trusted, raw, steered, readers } = set;
  const found = sourcesIn(set, { throughVariables: false, effort: EFFORT });
  const origins = new Set(
    found.filter(({ origin }) => origin.kind !== "steered").map((each) => originOf(each, staged)),
  );
  return {
    trusted,
    raw,
    steered,
    readers: readers === "public" ? readers : readers.slice(0, MOST_READERS),
    moreReaders: readers === "public" ? 0 : Math.max(0, readers.length - MOST_READERS),
    origins: [...origins].slice(0, MOST_ORIGINS),
  };
}

const viewLabel = ({ content, choice }: Label, staged: boolean): LabelView => ({
  content: viewSources(content, staged),
  choice: viewSources(choice, staged),
});

export const joinLabels = (a: Label, b: Label): Label => ({
  content: joinContent(a.content, b.content),
  choice: join(a.choice, b.choice),
});

/** What a heap value's shape adds to its label. That of a date or a pattern labels all of it. */
export const shapeLabel = (shape: Label, contents: Contents | undefined): Label =>
  contents ? { content: PLAN, choice: bothSets(shape) } : shape;

/** As a tool would see it: everything inside is joined. */
function labelOf({ value, inside }: Still): Label {
  if (!inside) return value;
  return inside.parts.map(labelOf).reduce(joinLabels, joinLabels(value, shapeLabel(inside.shape, inside.contents)));
}

const isPartial = ({ inside }: Still): boolean =>
  inside !== undefined && (inside.parts.length < (inside.contents?.size ?? 0) || inside.parts.some(isPartial));

function textOf({ value: { raw }, inside }: Still, longest: number): string {
  if (typeof raw === "string") return JSON.stringify(shortened(raw, longest));
  if (raw instanceof Heap)
    return `${raw.kind}(${shortened(String(inside?.contents?.size ?? inside?.state ?? ""), longest)})`;
  return typeof raw === "bigint" ? `${shortened(String(raw), longest)}n` : String(raw);
}

export const keyText = (key: Contents["keys"][number]): string => String(typeof key === "object" ? key.raw : key);

/** Views values until it has made `most` views. After that, containers come without their parts. */
export class Viewer {
  private left: number;
  private readonly longestText: number;
  private readonly staged: boolean;

  constructor(most: number, { longestText = LONGEST_TEXT, staged = false } = {}) {
    this.staged = staged;
    this.left = most;
    this.longestText = longestText;
  }

  view(name: string, still: Still): ValueView {
    const { contents, parts = [] } = still.inside ?? {};
    const open = parts.length > 0 && parts.length <= this.left;
    if (open) this.left -= parts.length;
    return {
      name: shortened(name, LONGEST_TEXT),
      text: textOf(still, this.longestText),
      label: viewLabel(labelOf(still), this.staged),
      partial: isPartial(still),
      ...(open && { parts: parts.map((part, index) => this.view(keyText(contents?.keys[index] ?? index), part)) }),
    };
  }
}
