import { CamelClient } from "../client/index.ts";
import { UsageError } from "../util/usage-error.ts";

/** A client of the service that `CAMEL_URL` and `CAMEL_TOKEN` name. `role` is the one that the command needs. */
export function clientFromEnvironment(role: string): CamelClient {
  const { CAMEL_URL: url, CAMEL_TOKEN: token } = process.env;
  if (!url || !URL.canParse(url)) throw new UsageError("Set CAMEL_URL to the address of `camel serve`.");
  if (!token) throw new UsageError(`Set CAMEL_TOKEN to a token from \`camel token --role ${role}\`.`);
  return new CamelClient({ url, token: token.trim() });
}
