import * as Plot from "@observablehq/plot";

import type { Chances } from "../../../wasm/oddsmith_web";
import { CHARACTER } from "../../widgets/chanceAxis";

/** The height of an output's row, in pixels. */
const ROW = 26;

export interface Named {
  /** Each output's label. */
  labels: string[];
  /** What a screen reader is told of the chart. */
  description: string;
}

/** The axis of values, marked at whole numbers that have room between them. */
export function valueAxis({ origin, step, marks }: Chances, width: number) {
  const places = marks.map(({ x }) => x);
  const domain = [Math.min(...places) - step / 2, Math.max(...places) + step / 2] as const;
  const tickFormat = (x: number) => String(BigInt(origin) + BigInt(Math.round(x)));
  const labelWidth = CHARACTER * Math.max(...domain.map((end) => tickFormat(end).length));
  // Plot may make half as many ticks again as it is asked for.
  const ticks = Math.min(domain[1] - domain[0], width / (1.5 * (labelWidth + 12)));
  return {
    marginRight: Math.max(12, labelWidth / 2),
    x: { domain, ticks, tickFormat, tickSize: 0, tickPadding: 8, label: null },
  } satisfies Plot.PlotOptions;
}

/** The frame of a plot with a labelled row for each output. */
export function outputRows(labels: string[], width: number) {
  const longest = Math.max(...labels.map((label) => label.length));
  const marginLeft = Math.min(0.35 * width, CHARACTER * longest + 16);
  const frame = {
    marginLeft,
    marginTop: 4,
    marginRight: 24,
    height: 34 + ROW * labels.length,
    y: { type: "band", domain: [...labels.keys()], padding: 0, label: null },
  } satisfies Plot.PlotOptions;
  const names = Plot.axisY({
    tickFormat: (output: number) => labels[output],
    tickSize: 0,
    textOverflow: "ellipsis",
    lineWidth: (marginLeft - 12) / 12,
  });
  return { frame, names };
}
