import * as Plot from "@observablehq/plot";

import type { Chances } from "../../../wasm/oddsmith_web";

/** In pixels: about the width of a character on an axis, and the height of an output's row. */
const CHARACTER = 7;
const ROW = 26;

export interface Named {
  /** Each output's label. */
  labels: string[];
  /** What a screen reader is told of the chart. */
  description: string;
}

/** The axis of values, marked at whole numbers that have room between them. */
export function valueAxis({ origin, step, marks }: Chances, width: number): Plot.ScaleOptions {
  const places = marks.map(({ x }) => x);
  const [low, high] = [Math.min(...places) - step / 2, Math.max(...places) + step / 2];
  const tickFormat = (x: number) => String(BigInt(origin) + BigInt(Math.round(x)));
  const widest = Math.max(tickFormat(low).length, tickFormat(high).length);
  const ticks = Math.min(high - low, width / (CHARACTER * widest + 28));
  return { domain: [low, high], ticks, tickFormat, tickSize: 0, tickPadding: 8, label: null };
}

/** The frame of a plot with a labelled row for each output. */
export function outputRows(labels: string[], width: number) {
  const longest = Math.max(...labels.map((label) => label.length));
  const marginLeft = Math.min(0.35 * width, CHARACTER * longest + 16);
  const frame = {
    marginLeft,
    marginTop: 4,
    marginRight: 16,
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
