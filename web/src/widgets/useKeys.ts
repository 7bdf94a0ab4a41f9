import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

/** Hears each plain key, in lower case, while a `board` is on show and nothing is being typed in. */
export function useKeys(board: RefObject<HTMLElement | null>, onKey: (key: string) => void): void {
  // A plain effect runs after painting, and would miss a key pressed in between.
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent) => {
      const isTyping =
        event.target instanceof Element &&
        event.target.closest("input[type=text], select, dialog, [contenteditable]");
      const isChord = event.ctrlKey || event.metaKey || event.altKey;
      if (isTyping || isChord || event.repeat || board.current?.closest("[hidden]")) return;
      onKey(event.key.toLowerCase());
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, [board, onKey]);
}
