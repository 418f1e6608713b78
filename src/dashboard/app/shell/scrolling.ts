import { useEffect, useRef } from "preact/hooks";
import type { Address } from "./address.ts";

/** Goes to `top` as soon as the page has loaded enough to be that long. Returns what gives up. */
function scrollOnceLoaded(top: number): () => void {
  const observer = new ResizeObserver(() => {
    scrollTo(0, top);
    if (scrollY >= top - 1) observer.disconnect();
  });
  observer.observe(document.body);
  return () => observer.disconnect();
}

/** Each page, and each page of a list, starts at its top. Coming back from an item, its list is where it was left. */
export function useScrolling({ section, id, query }: Address): void {
  const left = useRef<{ list: string; top: number }>(undefined);
  const cameFromItem = useRef(false);
  const list = `${section}?${query}`;
  const latest = useRef(list);
  if (!id) latest.current = list;

  useEffect(() => {
    const isBack = !id && cameFromItem.current && left.current?.list === list;
    cameFromItem.current = id !== undefined;
    scrollTo(0, 0);
    if (id) return;
    // By the time that this page is gone, so is its length, and with that its position.
    const note = (): void => {
      left.current = { list: latest.current, top: scrollY };
    };
    addEventListener("click", note, { capture: true });
    const stop = isBack ? scrollOnceLoaded(left.current?.top ?? 0) : undefined;
    return () => {
      stop?.();
      removeEventListener("click", note, { capture: true });
    };
  }, [section, id, query.get("pages")]);
}
