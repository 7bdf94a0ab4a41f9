import { useLayoutEffect, useRef } from "preact/hooks";

import type { Spot } from "../../wasm/oddsmith_web";

/** The room between it and the pointer, in pixels. */
const GAP = 16;

/** A spot's figures, beside a point of the window and never past its edge. */
export function Tooltip({ spot, x, y }: { spot: Spot; x: number; y: number }) {
  const boxRef = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    if (!boxRef.current) return;
    const { offsetWidth: width, offsetHeight: height, style } = boxRef.current;
    const { clientWidth, clientHeight } = document.documentElement;
    const left = x + GAP + width <= clientWidth ? x + GAP : x - GAP - width;
    const top = Math.min(y - height / 2, clientHeight - height);
    style.translate = `${Math.max(0, left)}px ${Math.max(0, top)}px`;
  });

  return (
    <div ref={boxRef} class="tooltip" aria-hidden="true">
      {spot.heading && <strong>{spot.heading}</strong>}
      {spot.readings.map(({ colour, label, figure }, index) => (
        <p key={index}>
          {colour && <i class="swatch" style={{ background: colour }} />}
          <span>{label}</span>
          <b>{figure}</b>
        </p>
      ))}
    </div>
  );
}
