/** Signing in through the identity provider. The tab leaves and comes back, and keeps what it needs meanwhile. */
import { CamelApiError } from "../../../client/index.ts";
import type { SignedIn, SignInBegun, SignInOffer } from "../../../client/schemas/sign-in.ts";

const BEGUN = "camel-sign-in";
const SIGN_OUT = "camel-sign-out";

interface Begun {
  readonly verifier: string;
  /** The page that was asked for. */
  readonly fragment: string;
}

async function ask<Answer>(path: string, body?: object): Promise<Answer> {
  const sending = body && {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(path, sending);
  if (!response.ok) throw new CamelApiError(response, await response.json().catch(() => undefined));
  return response.json();
}

export const hasProvider = async (): Promise<boolean> => (await ask<SignInOffer>("sign-in")).provider;

export async function goToProvider(): Promise<void> {
  const { url, verifier } = await ask<SignInBegun>("sign-in/begin", { page: new URL(".", location.href).href });
  sessionStorage.setItem(BEGUN, JSON.stringify({ verifier, fragment: location.hash } satisfies Begun));
  location.assign(url);
}

export const isBackFromProvider = (): boolean => new URLSearchParams(location.search).has("state");

/** Puts the page that was asked for in the place of the provider's answer, and gives the token. */
export async function tokenFromProvider(): Promise<string> {
  const begun: Begun | null = JSON.parse(sessionStorage.getItem(BEGUN) ?? "null");
  const callback = location.href;
  sessionStorage.removeItem(BEGUN);
  history.replaceState(null, "", location.pathname + (begun?.fragment || "#/"));
  if (!begun) throw new Error("This sign-in did not begin in this tab.");
  const { token, sign_out_url = "" } = await ask<SignedIn>("sign-in/finish", { callback, verifier: begun.verifier });
  sessionStorage.setItem(SIGN_OUT, sign_out_url);
  return token;
}

export const canLeaveProvider = (): boolean => Boolean(sessionStorage.getItem(SIGN_OUT));

/** Or the next person at this browser would be signed in with one click. */
export function leaveProvider(): void {
  const url = sessionStorage.getItem(SIGN_OUT);
  sessionStorage.removeItem(SIGN_OUT);
  if (url) location.assign(url);
}
