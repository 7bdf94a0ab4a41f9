import * as Plot from "@observablehq/plot";
import { useCallback } from "preact/hooks";

import type { ChanceMark, Chances } from "../../../wasm/oddsmith_web";
import { Figure } from "../../widgets/Figure";
import { type Named, valueAxis } from "./axes";

/** How many colours the theme has. Later outputs take them again, dashed. */
const COLOURS = 7;
/** Values get a dot each if they are this many pixels apart. */
const DOT_ROOM = 10;

/** Bars for one output, and lines for several. */
export function Curves({ chances, labels, description }: Named & { chances: Chances }) {
  const draw = useCallback(
    (width: number): Plot.PlotOptions => ({
      height: Math.max(220, Math.min(340, width / 2)),
      marginLeft: 50,
      marginRight: 12,
      marginTop: 12,
      x: valueAxis(chances, width),
      y: { ticks: 5, tickFormat: "~%", tickSize: 0, grid: true, nice: true, label: null },
      marks: [
        Plot.ruleY([0], { stroke: "var(--line-strong)" }),
        labels.length === 1 ? bars(chances) : lines(chances, labels, width),
        Plot.ruleX(chances.marks, Plot.pointerX({ x: "x", maxRadius: width, strokeOpacity: 0.6 })),
      ],
    }),
    [chances, labels],
  );

  function tooltip({ x, value }: ChanceMark) {
    const here = chances.marks.filter((mark) => mark.x === x);
    // In a thinned chart, each output's mark in a slot may be for another value.
    const isShared = here.every((mark) => mark.value === value);
    return (
      <>
        {isShared && <strong>{value}</strong>}
        {here.map((mark) => (
          <p key={mark.output}>
            <Swatch output={mark.output} />
            <span>{labels[mark.output]}</span>
            <b>{isShared ? mark.reading : `${mark.value}: ${mark.reading}`}</b>
          </p>
        ))}
      </>
    );
  }

  return (
    <>
      <ul class="legend">
        {labels.map((label, output) => (
          <li key={output}>
            <Swatch output={output} />
            <span>{label}</span>
          </li>
        ))}
      </ul>
      <Figure label={description} draw={draw} tooltip={tooltip} />
    </>
  );
}

function bars({ marks, step }: Chances): Plot.Markish {
  // Thin bars touch, or their gaps would shimmer.
  const reach = step * (marks.length > 80 ? 0.5 : 0.42);
  return Plot.rectY(marks, {
    x1: ({ x }: ChanceMark) => x - reach,
    x2: ({ x }: ChanceMark) => x + reach,
    y: "chance",
    fill: colour(0),
    stroke: colour(0),
    strokeWidth: 0.75,
  });
}

function lines({ marks }: Chances, labels: string[], width: number): Plot.Markish {
  const hasRoom = new Set(marks.map(({ x }) => x)).size * DOT_ROOM <= width;
  return labels.map((_, output) => {
    const own = marks.filter((mark) => mark.output === output);
    const [place, ink] = [{ x: "x", y: "chance" }, colour(output)];
    const strokeDasharray = output < COLOURS ? undefined : "6 4";
    return [
      labels.length <= 4 && Plot.areaY(own, { ...place, fill: ink, fillOpacity: 0.07 }),
      Plot.lineY(own, { ...place, stroke: ink, strokeWidth: 2, strokeDasharray }),
      (hasRoom || own.length <= 2) && Plot.dot(own, { ...place, fill: ink, r: 3 }),
    ].filter((mark) => mark !== false);
  });
}

function colour(output: number): string {
  return `var(--series-${output % COLOURS})`;
}

function Swatch({ output }: { output: number }) {
  const kind = output < COLOURS ? "swatch line" : "swatch line dashed";
  return <i class={kind} style={{ color: colour(output) }} />;
}
