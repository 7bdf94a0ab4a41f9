// How every control on the page behaves, whichever tab it is in.

const PRESSABLE = "button, a, summary, label:has([type=checkbox])";
/** A second Enter within this many milliseconds is part of the same press. */
const BOUNCE = 400;
/** The same for a button that is meant to be pressed again and again: no finger is this quick. */
const STUTTER = 80;

/** Drops the second half of a double click or a double Enter. */
export function actOnce(): void {
  let last: { button: Element | null; time: number } | undefined;
  const repeatable = (event: Event) => within(event, "button[data-repeats]");
  const isRepeat = (event: Event) =>
    last?.button && last.button === repeatable(event) && event.timeStamp - last.time > STUTTER;

  for (const type of ["mousedown", "click"] as const) {
    const listen = (event: MouseEvent) => {
      const isSecond = event.detail > 0 && event.detail % 2 === 0;
      if (isSecond && within(event, PRESSABLE) && !isRepeat(event)) drop(event);
      else if (type === "click") last = { button: repeatable(event), time: event.timeStamp };
    };
    addEventListener(type, listen, { capture: true });
  }

  let lastEnter = -Infinity;
  const listen = (event: KeyboardEvent) => {
    const isPress = event.key === "Enter" && !within(event, "[contenteditable]");
    const isSecond = event.timeStamp - lastEnter < BOUNCE && !isRepeat(event);
    if (isPress && (event.repeat || isSecond)) drop(event);
    else lastEnter = isPress ? event.timeStamp : -Infinity;
  };
  addEventListener("keydown", listen, { capture: true });
  for (const type of ["input", "pointerdown"]) {
    addEventListener(type, () => (lastEnter = -Infinity), { capture: true });
  }
}

/** A dialog belongs to the page that Back or Forward has left, and would block the next one. */
export function closeDialogsOnLeaving(): void {
  addEventListener("popstate", () =>
    document.querySelector<HTMLDialogElement>("dialog[open]")?.close(),
  );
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
  addEventListener("click", (event) => {
    const details = within(event, "summary")?.parentElement;
    if (details) requestAnimationFrame(() => details.scrollIntoView({ block: "nearest" }));
  });
}

function within({ target }: Event, selector: string): Element | null {
  return target instanceof Element ? target.closest(selector) : null;
}

function drop(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}
