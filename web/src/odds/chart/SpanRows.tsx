import * as Plot from "@observablehq/plot";
import { useCallback } from "preact/hooks";

import type { SpanMark, Spans } from "../../../wasm/oddsmith_web";
import { Figure } from "../../widgets/Figure";
import { type Named, outputRows } from "./axes";

/** A band, a dot and a tick for each output. */
export function SpanRows({ spans, labels, description }: Named & { spans: Spans }) {
  const draw = useCallback(
    (width: number): Plot.PlotOptions => {
      const { frame, names } = outputRows(labels, width);
      const [{ marks }, y] = [spans, "output"];
      const band = { x1: "low", x2: "high", y, insetTop: 6, insetBottom: 6, r: 3 };
      return {
        ...frame,
        x: { grid: true, nice: true, tickSize: 0, tickPadding: 8, label: null },
        marks: [
          names,
          Plot.barX(marks, { ...band, fill: "var(--band)" }),
          Plot.tickX(marks, { x: "tick", y, inset: 3, stroke: "var(--ink)", strokeWidth: 2 }),
          Plot.dot(marks, { x: "dot", y, r: 4, fill: "var(--series-0)" }),
          Plot.barX(marks, Plot.pointerY({ ...band, fill: "none", stroke: "var(--series-0)" })),
        ],
      };
    },
    [spans, labels],
  );

  const [band, dot, tick] = spans.legend;
  return (
    <>
      <ul class="legend">
        {Object.entries({ band, dot, tick }).map(([shape, meaning]) => (
          <li key={shape}>
            <i class={`swatch ${shape}`} /> {meaning}
          </li>
        ))}
      </ul>
      <Figure
        label={description}
        draw={draw}
        tooltip={({ output, readings }: SpanMark) => (
          <>
            <strong>{labels[output]}</strong>
            {readings.map(([name, figure]) => (
              <p key={name}>
                <span>{name}</span>
                <b>{figure}</b>
              </p>
            ))}
          </>
        )}
      />
    </>
  );
}
