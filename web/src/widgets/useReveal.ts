import { useLayoutEffect, useRef } from "preact/hooks";

/** A reference to an element that scrolls into view when it appears, and whenever `news` changes. */
export function useReveal<Element extends HTMLElement>(news?: unknown) {
  const element = useRef<Element>(null);
  useLayoutEffect(() => {
    element.current?.scrollIntoView({ block: "nearest" });
  }, [news]);
  return element;
}
