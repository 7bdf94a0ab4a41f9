import { plot, type PlotOptions } from "@observablehq/plot";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

interface Props<Mark> {
  /** What a screen reader says instead. The figures belong in a table nearby. */
  label: string;
  /** The plot for a width. It is drawn again whenever this function is a new one. */
  draw: (width: number) => PlotOptions;
  /** The tooltip for the mark that the plot's pointer transform has picked. */
  tooltip?: (mark: Mark) => ComponentChildren;
}

/** A plot that fills the width that it is given. */
export function Figure<Mark>({ label, draw, tooltip }: Props<Mark>) {
  const canvas = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [hover, setHover] = useState<{ mark: Mark; x: number; y: number }>();

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry?.contentRect.width ?? 0));
    if (canvas.current) observer.observe(canvas.current);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (width === 0) return;
    const drawing = plot({ width, className: "plot", ...draw(width) });
    drawing.ariaHidden = "true";
    const point = ({ clientX, clientY }: PointerEvent) => {
      const { left, top } = drawing.getBoundingClientRect();
      const mark = drawing.value as Mark | null;
      setHover(mark ? { mark, x: clientX - left, y: clientY - top } : undefined);
    };
    for (const type of ["pointerenter", "pointermove", "pointerleave"] as const) {
      (drawing as HTMLElement).addEventListener(type, point);
    }
    // A click would pin the plot's pointer in place, and the tooltip with it.
    drawing.addEventListener("pointerdown", (event) => event.stopImmediatePropagation(), true);
    canvas.current?.replaceChildren(drawing);
    return () => setHover(undefined);
  }, [draw, width]);

  return (
    <div class="figure">
      <div ref={canvas} role="img" aria-label={label} />
      {hover && tooltip && (
        <div
          class={`tooltip ${hover.x > width / 2 ? "leftwards" : "rightwards"}`}
          style={{ "--room": `${Math.max(hover.x, width - hover.x)}px`, top: `${hover.y}px` }}
          aria-hidden="true"
        >
          {tooltip(hover.mark)}
        </div>
      )}
    </div>
  );
}
