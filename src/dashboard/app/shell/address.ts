/** The page and its filters are in the fragment, as `#/log?outcome=error`, so any view can be bookmarked or sent. */
import { useEffect, useState } from "preact/hooks";

export interface Address {
  readonly section: string;
  readonly id?: string;
  readonly query: URLSearchParams;
}

function currentAddress(): Address {
  const [path = "", ...search] = location.hash.slice(1).split("?");
  const [, section = "", id] = path.split("/");
  return { section, id: id || undefined, query: new URLSearchParams(search.join("?")) };
}

export function useAddress(): Address {
  const [address, setAddress] = useState(currentAddress);
  useEffect(() => {
    const follow = (): void => setAddress(currentAddress());
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return address;
}

/** Leaves out the members of `query` that have no value. */
export function linkTo(path: string, query: Readonly<Record<string, string | null | undefined>> = {}): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length > 0 ? `#/${path}?${new URLSearchParams(given)}` : `#/${path}`;
}

/** For a link between a list and one of its items. The item's address keeps the list's filters and page, for the way back. */
export const linkKeepingQuery = (path: string): string => linkTo(path, Object.fromEntries(currentAddress().query));
