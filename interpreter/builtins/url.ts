/** `URL` and `URLSearchParams`, which plans use to take links apart. They only compute: nothing here reaches a network. */
import { Operands } from "../labels/operands.ts";
import { machine } from "../runtime/machine.ts";
import { PlanIterator } from "../values/containers.ts";
import { toText } from "../values/convert.ts";
import { typeError } from "../values/errors.ts";
import { isIterable, queryCursor } from "../values/iterate.ts";
import { PlanQuery, PlanUrl } from "../values/opaque.ts";
import { ownEntries } from "../values/properties.ts";
import { Heap, labelled, UNDEFINED, type Value } from "../values/value.ts";
import { type Builtin, builtinType, each, type Table } from "./builtin.ts";
import { derived, derivedChange } from "./derived.ts";
import { type Flow, selects } from "./flow.ts";

type Natives = Record<string, (...args: unknown[]) => unknown>;

const PARSING = { steps: (_self: unknown, ...parts: unknown[]): number => PlanUrl.stepsFor(parts.join("")) };

export const UrlType = builtinType("URL", {
  constructed: derived("text text", (_self, text, base) => new PlanUrl(new URL(text, base)), PARSING),
  recognises: (raw) => raw instanceof PlanUrl,
  functions: { canParse: derived("text text", (_self, ...args) => URL.canParse(...(args as [string])), PARSING) },
});

export const urlMethods: Table = each("toString toJSON", () => derived("", (url: PlanUrl) => url.native.href));

function onQuery(query: PlanQuery, method: string, args: unknown[]): unknown {
  query.charge(args.join("").length);
  return (query.native as unknown as Natives)[method]?.(...args);
}

const asking = (names: string, takes: string): Table =>
  each(names, (name) => derived(takes, (query: PlanQuery, ...args) => onQuery(query, name, args)));

const changing = (names: string, takes: string): Table =>
  each(names, (name) =>
    derivedChange(takes, (query: PlanQuery, ...args) => {
      if (query.url) query.url.shape = query.shape;
      return onQuery(query, name, args);
    }),
  );

export const queryMethods: Table = {
  ...asking("get getAll has", "text"),
  ...asking("toString", ""),
  ...each("keys values entries", (name) =>
    derived("", (query: PlanQuery) => new PlanIterator(queryCursor(query, name as "keys"), query.kind)),
  ),
  ...changing("set append", "text text"),
  ...changing("delete", "text"),
  ...changing("sort", ""),
};

function* pairsFor(flow: Flow, source: Value): Generator<Value[]> {
  if (!isIterable(source)) {
    const { entries, shape } = ownEntries(source);
    flow.include(shape);
    return yield* entries.map(({ key, value }) => [key, value]);
  }
  for (const pair of flow.each(source)) {
    flow.chooseByType(pair);
    const parts = pair.raw instanceof Heap ? flow.elements(pair) : [];
    if (parts.length !== 2) throw typeError("Each query pair must be an iterable [name, value] tuple", flow);
    yield parts;
  }
}

const makeQuery: Builtin = selects("object", (flow, _self, [source = UNDEFINED]) => {
  const label = new Operands();
  const textOf = (value: Value): string => {
    const text = toText(value);
    label.add(text);
    machine.meter.allocateSlots(1 + (text.raw.length >> 2));
    return text.raw;
  };
  const isText = typeof source.raw !== "object" && source.raw !== undefined;
  const given = isText ? textOf(source) : Array.from(pairsFor(flow, source), (pair) => pair.map(textOf));
  const query = new PlanQuery(new URLSearchParams(given as string));
  query.shape = label.read().chosenBy(flow.selector);
  return labelled(query, label);
});

export const QueryType = builtinType("URLSearchParams", {
  constructed: makeQuery,
  recognises: (raw) => raw instanceof PlanQuery,
});
