/** What a provider's failure means, whichever provider it is. No text that a provider sends gets past this file. */
import { ModelError, type ModelErrorCode } from "./roles.ts";

export type Trouble = "rate-limit" | "overload" | "fault" | "timeout";

const CODES: Readonly<Record<Trouble, ModelErrorCode>> = {
  "rate-limit": "model-quota",
  overload: "model-unavailable",
  fault: "model-unavailable",
  timeout: "model-timeout",
};

/** A failure that may pass, so that `withRetries` tries the request again. */
export class TransientModelError extends ModelError {
  readonly trouble: Trouble;

  constructor(trouble: Trouble, message: string, retryAfterSeconds?: number) {
    super(CODES[trouble], message, retryAfterSeconds);
    this.trouble = trouble;
  }
}

/** The provider found fault with the request itself, and may take it in a plainer form. */
export class RejectedRequestError extends ModelError {}

export interface HttpFailure {
  readonly status: number;
  readonly headers?: Headers;
  /** The provider's names for the error, such as its type and its code. */
  readonly names: readonly unknown[];
  /** What only the provider's own code can tell from the reply. */
  readonly cause?: "too-long" | "refused" | "spend-limit";
  /** The settings to point the operator to. */
  readonly settings: { readonly key: string; readonly url: string };
}

/** A server can put anything in any field, so only what looks like an identifier is passed on. */
const isIdentifier = (name: unknown): boolean => typeof name === "string" && /^[a-z][a-z0-9_]{0,63}$/.test(name);

function retryAfterSeconds(headers: Headers | undefined): number | undefined {
  const text = headers?.get("retry-after");
  if (!text) return undefined;
  const seconds = Number.isNaN(Number(text)) ? (Date.parse(text) - Date.now()) / 1000 : Number(text);
  return Number.isFinite(seconds) ? Math.max(0, Math.ceil(seconds)) : undefined;
}

export function errorOfHttpFailure({ status, headers, names, cause, settings }: HttpFailure): ModelError {
  const named = names.filter(isIdentifier).join(", ");
  const answered = `The model's provider answered ${status}${named && ` (${named})`}`;
  const lasting = (advice: string): ModelError => new ModelError("model-unavailable", `${answered}: ${advice}.`);
  const passing = (trouble: Trouble, meaning: string): ModelError =>
    new TransientModelError(trouble, `${answered}: ${meaning}.`, retryAfterSeconds(headers));

  if (cause === "spend-limit") return lasting("the account has reached a spend limit");
  if (cause === "refused") return new ModelError("model-refused", `${answered}: its filter refused the content.`);
  if (cause === "too-long" || status === 413)
    return new ModelError("model-input-too-long", `${answered}: the data is too long. Nothing was cut.`);
  if (status === 429) return passing("rate-limit", "the quota is used up");
  if (status === 503 || status === 529) return passing("overload", "it is overloaded");
  if (status === 408 || status >= 500) return passing("fault", "it has a fault");
  if (status === 401 || status === 403) return lasting(`check ${settings.key}`);
  if (status === 402) return lasting("check the account's billing");
  if (status === 404) return lasting(`check the model's id and ${settings.url}`);
  return new RejectedRequestError("model-unavailable", `${answered}: it did not accept the request.`);
}
