/**
 * A tab finishes only an authorization that it began. Otherwise a stranger's page could sign the tab in as the stranger,
 * by a link, and send it through a provider that remembers the visitor's consent: their account would be the stranger's.
 */
import type { CamelClient } from "../../../client/index.ts";

const BEGUN = "camel-authorization";

export async function beginAuthorization(client: CamelClient, provider: string): Promise<void> {
  const url = new URL((await client.authorizeAccount(provider)).url);
  sessionStorage.setItem(BEGUN, url.searchParams.get("state") ?? "");
  location.assign(url);
}

export async function finishAuthorization(client: CamelClient, response: URLSearchParams): Promise<void> {
  if (response.get("state") !== sessionStorage.getItem(BEGUN))
    throw new Error("This authorization did not begin in this tab, so nothing was connected.");
  await client.connectAccount({ authorization_response: String(response) });
}
