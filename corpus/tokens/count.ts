/** Counts tokens with one tokenizer, `o200k_base`, so that figures do not depend on which model answered. */
import { createRequire } from "node:module";
import { type Model, type ModelRequest, metered } from "camel-runtime";
import type { Tiktoken } from "js-tiktoken/lite";

export interface Tokens {
  input: number;
  output: number;
}

export interface TokenComparison {
  readonly camel: Tokens;
  readonly plain: Tokens;
}

/** It takes 21 MB and only evaluations use it, so the package does not depend on it. */
export const INSTALL_TOKENIZER =
  "Counting tokens needs a tokenizer: run `npm install js-tiktoken` beside camel-runtime.";
const require = createRequire(import.meta.url);
let tokenizer: Tiktoken | undefined;

export function hasTokenizer(): boolean {
  try {
    return Boolean(require.resolve("js-tiktoken/lite"));
  } catch {
    return false;
  }
}

function loadTokenizer(): Tiktoken {
  const lite: typeof import("js-tiktoken/lite") = require("js-tiktoken/lite");
  return new lite.Tiktoken(require("js-tiktoken/ranks/o200k_base"));
}

export function countTokens(text: string): number {
  tokenizer ??= loadTokenizer();
  return tokenizer.encode(text, "all").length;
}

export function countRequest({ system, messages, outputSchema }: ModelRequest): number {
  const texts = [system, ...messages.map(({ content }) => content), outputSchema ? JSON.stringify(outputSchema) : ""];
  return texts.reduce((sum, text) => sum + countTokens(text), 0);
}

/** The same model, adding each request and reply to `total`. Nothing counts as cached. */
export function counted(model: Model, total: Tokens): Model {
  return metered(model, {
    after(reply, request) {
      total.input += countRequest(request);
      total.output += countTokens(reply.text.trim());
    },
  });
}

export function median(numbers: readonly number[]): number {
  const sorted = numbers.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

/** The median over tasks of CaMeL's tokens divided by plain tool calling's, to two decimals. */
export function medianRatios(tasks: readonly TokenComparison[]): Tokens {
  const ratio = (kind: keyof Tokens): number =>
    Number(median(tasks.map(({ camel, plain }) => camel[kind] / Math.max(plain[kind], 1))).toFixed(2));
  return { input: ratio("input"), output: ratio("output") };
}
