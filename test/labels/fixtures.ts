import { labellerFor } from "../../interpreter/labels/labeller.ts";
import { PLAN } from "../../interpreter/labels/sources.ts";

export const call = (rest = {}) => ({
  origin: { kind: "record", tool: "t" },
  tools: ["t"],
  argumentContent: PLAN,
  steered: false,
  asked: false,
  readersOf: (addresses) => [...addresses].sort(),
  ...rest,
});

/** The source that a tool's declaration makes. */
export const source = (labelling = {}, rest) => labellerFor(labelling, call(rest)).own.content;

export const by = (address, authenticated = true) => ({ address, authenticated });

/** An outsider's text in the mail `id`, written by its first reader. */
export const text = (id, readers, rest = {}) =>
  source({ record: { kind: "mail", id }, readers, raw: true, author: by(readers[0]), ...rest });

/** Trusted data. */
export const fact = (readers, rest = {}) => source({ trusted: true, readers, ...rest });

export const label = (content = PLAN, choice = PLAN) => ({ content, choice });
