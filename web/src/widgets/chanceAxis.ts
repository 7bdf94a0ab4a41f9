import type { PlotOptions } from "@observablehq/plot";

/** About the width of a character on an axis, in pixels. */
export const CHARACTER = 7;

/** An upright axis of chances, with room for the decimal places that a small `span` needs. */
export function chanceAxis(span: number) {
  const zeros = Math.max(0, Math.ceil(-Math.log10(100 * span || 1)));
  return {
    marginLeft: CHARACTER * (7 + zeros),
    y: { ticks: 5, tickFormat: "~%", tickSize: 0, grid: true, nice: true, label: null },
  } satisfies PlotOptions;
}
