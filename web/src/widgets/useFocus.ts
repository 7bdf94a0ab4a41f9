import { useLayoutEffect } from "preact/hooks";

import { useReveal } from "./useReveal";

/** A reference to an element that takes the focus and comes into view when it appears. */
export function useFocus<Element extends HTMLElement>() {
  const element = useReveal<Element>();
  useLayoutEffect(() => element.current?.focus({ preventScroll: true }), [element]);
  return element;
}
