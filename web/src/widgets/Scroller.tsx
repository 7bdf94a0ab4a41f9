import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Holds what may be wider than the page, and says so when it is. */
export function Scroller({ name, children }: { name: string; children: ComponentChildren }) {
  const box = useRef<HTMLDivElement>(null);
  const [overflows, setOverflows] = useState(false);

  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const measure = () => setOverflows(element.scrollWidth > element.clientWidth);
    const observer = new ResizeObserver(measure);
    for (const part of [element, ...element.children]) observer.observe(part);
    return () => observer.disconnect();
  }, []);

  return (
    <>
      {overflows && (
        <p class="note sideways" aria-hidden="true">
          Scroll sideways for more →
        </p>
      )}
      {/* It takes the focus so that the keyboard can scroll it. */}
      <div ref={box} class="scroller" role="group" aria-label={name} tabIndex={0}>
        {children}
      </div>
    </>
  );
}
