/** How the operator describes the service's registration with an OAuth provider. */
import { z } from "zod";
import { SECURE_URL } from "./secure-url.ts";

export interface OAuthClient {
  /** Its endpoints are discovered from here, unless `endpoints` gives them. */
  readonly issuer: string;
  readonly endpoints?: { readonly authorization: string; readonly token: string; readonly revocation?: string };
  readonly clientId: string;
  readonly clientSecret?: string;
  readonly scopes: readonly string[];
  /** Further parameters of the authorization request, such as `prompt`. */
  readonly parameters?: Readonly<Record<string, string>>;
  /** What the tokens are for (RFC 8707). */
  readonly resource?: string;
  /** For an application of your own that finishes the authorization. Default: the service's `/accounts/callback`. */
  readonly redirectUri?: string;
}

export const oauthClientSchema = z.strictObject({
  issuer: SECURE_URL,
  endpoints: z
    .strictObject({ authorization: SECURE_URL, token: SECURE_URL, revocation: SECURE_URL.optional() })
    .optional(),
  clientId: z.string().min(1),
  clientSecret: z.string().min(1).optional(),
  scopes: z.array(z.string().min(1)),
  parameters: z.record(z.string(), z.string()).optional(),
  resource: z.url().optional(),
  redirectUri: SECURE_URL.optional(),
});
