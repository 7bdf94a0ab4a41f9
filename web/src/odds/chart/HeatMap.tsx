import * as Plot from "@observablehq/plot";
import { useCallback } from "preact/hooks";

import type { ChanceMark, Chances } from "../../../wasm/oddsmith_web";
import { Figure } from "../../widgets/Figure";
import { type Named, outputRows, valueAxis } from "./axes";

/** A row for each output, in which stronger colour is a higher chance. */
export function HeatMap({ chances, labels, description }: Named & { chances: Chances }) {
  const highest = chances.marks.reduce((a, b) => (b.chance > a.chance ? b : a));
  const draw = useCallback(
    (width: number): Plot.PlotOptions => {
      const { frame, names } = outputRows(labels, width);
      const cell = {
        x1: ({ x }: ChanceMark) => x - chances.step / 2,
        x2: ({ x }: ChanceMark) => x + chances.step / 2,
        y: "output",
        insetBottom: 2,
      };
      return {
        ...frame,
        ...valueAxis(chances, width - frame.marginLeft),
        marks: [
          names,
          Plot.barX(chances.marks, {
            ...cell,
            fill: "var(--series-0)",
            // On a straight scale, one likely value would leave the rest blank.
            fillOpacity: ({ chance }: ChanceMark) => Math.sqrt(chance / highest.chance),
            shapeRendering: "crispEdges",
          }),
          Plot.barX(chances.marks, Plot.pointer({ ...cell, fill: "none", stroke: "var(--ink)" })),
        ],
      };
    },
    [chances, labels, highest],
  );

  return (
    <>
      <p class="legend">
        0% <i class="swatch ramp" /> <span>{highest.reading}</span>
      </p>
      <Figure
        label={description}
        draw={draw}
        tooltip={({ output, value, reading }: ChanceMark) => (
          <>
            <strong>{value}</strong>
            <p>
              <span>{labels[output]}</span>
              <b>{reading}</b>
            </p>
          </>
        )}
      />
    </>
  );
}
