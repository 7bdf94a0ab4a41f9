import { useLayoutEffect, useRef } from "preact/hooks";

/** A reference to an element that takes the focus when it appears. */
export function useFocus<Element extends HTMLElement>() {
  const element = useRef<Element>(null);
  useLayoutEffect(() => element.current?.focus(), []);
  return element;
}
