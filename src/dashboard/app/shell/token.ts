/** The token lives as long as its tab, so each tab can be a different role, and closing it signs out. */
const KEY = "camel-token";
const FROM_LINK = "camel-token-from-link";
const LINK = "#token=";

export const savedToken = (): string | null => sessionStorage.getItem(KEY);
export const saveToken = (token: string): void => sessionStorage.setItem(KEY, token);

export function forgetToken(): void {
  sessionStorage.removeItem(KEY);
  sessionStorage.removeItem(FROM_LINK);
}

/** Any page can open a link, so whoever is at this tab may be signed in as a stranger without knowing it. */
export const isSignedInByLink = (): boolean => sessionStorage.getItem(FROM_LINK) === savedToken();

/** People paste the bare token, a whole sign-in link, or a header's value. */
export const tokenIn = (pasted: string): string =>
  (pasted.split(LINK).at(-1) ?? "").replace(/^\s*bearer\s/i, "").replace(/\s/g, "");

/** Moves a sign-in link's token out of the address bar and the tab's history. Says whether there was one. */
export function takeTokenFromAddress(): boolean {
  if (!location.hash.startsWith(LINK)) return false;
  for (const key of [KEY, FROM_LINK]) sessionStorage.setItem(key, tokenIn(location.hash));
  history.replaceState(null, "", "#/");
  return true;
}
