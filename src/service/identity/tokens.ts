import { SignJWT } from "jose";
import type { Role } from "../../client/schemas/common.ts";
import type { Keyring } from "../keys/keyring.ts";

/** The issuer and the audience of the service's own tokens. */
export const OWN_NAME = "camel-runtime";

/** Whose mailbox, runs and variables these are. */
export interface Owner {
  readonly tenantId: string;
  readonly address: string;
}

export interface Caller extends Owner {
  /** The one that they act in: of those that they hold, the widest that the route admits. */
  readonly role: Role;
  /** Further roles, such as `finance-lead`. They make a `user` an approver, and open nothing else. */
  readonly roles?: readonly string[];
}

type Holder = Omit<Caller, "role"> & { readonly role: Role | readonly Role[] };

export function issueToken(keyring: Keyring, caller: Holder, lifetime = "24h"): Promise<string> {
  return new SignJWT({ tenant_id: caller.tenantId, role: caller.role, roles: caller.roles })
    .setProtectedHeader({ alg: "HS256", kid: keyring.currentId })
    .setSubject(caller.address)
    .setIssuer(OWN_NAME)
    .setAudience(OWN_NAME)
    .setIssuedAt()
    .setExpirationTime(lifetime)
    .sign(keyring.signingKey(keyring.currentId));
}
