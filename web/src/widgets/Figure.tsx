import type { TargetedPointerEvent } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";

import type { Picture, Spot } from "../../wasm/oddsmith_web";
import { Scroller } from "./Scroller";
import { Tooltip } from "./Tooltip";

/** How far from a spot the pointer still reads it, in pixels. */
const REACH = 24;

/** An SVG as an image, in which nothing can run. */
export function imageAddress(svg: string): string {
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

/** A picture that comes ready drawn, with a tooltip for the spot under the pointer. */
export function Figure({ picture }: { picture: Picture }) {
  const { title, svg, size, spots } = picture;
  const address = useMemo(() => imageAddress(svg), [svg]);
  const [pointed, setPointed] = useState<{ spot: Spot; x: number; y: number }>();
  const hover = pointed && spots.includes(pointed.spot) ? pointed : undefined;

  // A finger never leaves, so its tooltip stays until the next touch or scroll.
  useEffect(() => {
    const hide = () => setPointed(undefined);
    const listening = new AbortController();
    for (const type of ["pointerdown", "scroll"]) {
      addEventListener(type, hide, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, []);

  function point({ offsetX, offsetY, clientX: x, clientY: y }: TargetedPointerEvent<HTMLElement>) {
    const spot = nearest(spots, offsetX, offsetY);
    setPointed(spot && { spot, x, y });
  }

  const [left, top, width, height] = hover?.spot.area ?? [];
  return (
    <div class="figure">
      <Scroller name={title}>
        <div class="picture">
          <img
            src={address}
            alt={`${title}, as a chart. The figures follow in a table.`}
            width={size[0]}
            height={size[1]}
            onPointerDown={point}
            onPointerMove={point}
            onPointerLeave={({ pointerType }) => pointerType !== "touch" && setPointed(undefined)}
          />
          {hover && (
            <i style={{ left: px(left), top: px(top), width: px(width), height: px(height) }} />
          )}
        </div>
      </Scroller>
      {hover && <Tooltip {...hover} />}
    </div>
  );
}

function nearest(spots: Spot[], x: number, y: number): Spot | undefined {
  let [best, least]: [Spot | undefined, number] = [undefined, REACH];
  for (const spot of spots) {
    const [left, top, width, height] = spot.area;
    const across = Math.max(left - x, 0, x - left - width);
    const distance = Math.hypot(across, Math.max(top - y, 0, y - top - height));
    if (distance < least) [best, least] = [spot, distance];
  }
  return best;
}

function px(length = 0): string {
  return `${length}px`;
}
