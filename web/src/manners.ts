// How every control on the page behaves, whichever tab it is in.

const PRESSABLE = "button, a, summary, label:has([type=checkbox])";
/** A second Enter within this many milliseconds is part of the same press. */
const BOUNCE = 400;

/** Drops the second half of a double click or a double Enter. */
export function actOnce(): void {
  for (const type of ["mousedown", "click"] as const) {
    const listen = (event: MouseEvent) => {
      const isSecond = event.detail > 0 && event.detail % 2 === 0;
      if (isSecond && isWithin(event, PRESSABLE)) drop(event);
    };
    addEventListener(type, listen, { capture: true });
  }

  let lastEnter = -Infinity;
  const listen = (event: KeyboardEvent) => {
    const isPress = event.key === "Enter" && !isWithin(event, "[contenteditable]");
    if (isPress && (event.repeat || event.timeStamp - lastEnter < BOUNCE)) drop(event);
    else lastEnter = isPress ? event.timeStamp : -Infinity;
  };
  addEventListener("keydown", listen, { capture: true });
  for (const type of ["input", "pointerdown"]) {
    addEventListener(type, () => (lastEnter = -Infinity), { capture: true });
  }
}

/** When what has the focus goes away, the nearest part of the page around it takes over. */
export function keepFocus(): void {
  let path: HTMLElement[] = [];
  addEventListener("focusin", (event) => {
    path = event.composedPath().filter((target) => target instanceof HTMLElement);
  });
  const isThere = (element: Element) => element.isConnected && !element.closest("[hidden],[inert]");
  const observer = new MutationObserver(() => {
    const [focused] = path;
    if (!focused || isThere(focused)) return;
    const heir = path.find((element) => isThere(element) && element.matches("[tabindex='-1']"));
    heir?.focus({ preventScroll: true });
  });
  const attributeFilter = ["hidden", "inert"];
  observer.observe(document.body, { subtree: true, childList: true, attributeFilter });
}

/** Scrolls to what a tap on a summary unfolds. */
export function revealDetails(): void {
  addEventListener("click", ({ target }) => {
    const details = target instanceof Element ? target.closest("summary")?.parentElement : null;
    if (details) requestAnimationFrame(() => details.scrollIntoView({ block: "nearest" }));
  });
}

function isWithin({ target }: Event, selector: string): boolean {
  return target instanceof Element && target.closest(selector) !== null;
}

function drop(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}
