/** Why an account does not work, in our own words: a server's could hold a credential, or an outsider's text. */
import type { AccountProblem } from "../../client/schemas/index.ts";

export const PROBLEMS: Readonly<Record<AccountProblem, string>> = {
  revoked: "The provider no longer accepts this account's login. Connect it again.",
  unlisted: "This account's provider is no longer in the service's configuration.",
  "login-refused": "The server refused the login, although the provider still grants access.",
  throttled: "The server is throttling this account.",
  unattended: "No replica of the service has room to sync this account.",
  unreachable: "The provider could not be reached, or failed.",
};

/** The user has an account, and it cannot be used now. The message is safe to show. */
export class AccountError extends Error {
  override readonly name = "AccountError";
  readonly code: AccountProblem;

  constructor(code: AccountProblem, options?: ErrorOptions) {
    super(PROBLEMS[code], options);
    this.code = code;
  }
}
