import * as Plot from "@observablehq/plot";
import { useCallback } from "preact/hooks";

import type { ChanceMark, Chances } from "../../../wasm/oddsmith_web";
import { chanceAxis } from "../../widgets/chanceAxis";
import { Figure } from "../../widgets/Figure";
import { type Named, valueAxis } from "./axes";
import { colour, COLOURS } from "./colours";

/** Up to this many values, outputs are compared as bars side by side. */
const FEW_VALUES = 6;
/** Values get a dot or a gap each if they are this many pixels apart. */
const ELBOW_ROOM = 10;
const WIDEST_BAR = 110;

/** Bars for one output or a few values, and otherwise lines. */
export function Curves({ chances, labels, description }: Named & { chances: Chances }) {
  const draw = useCallback(
    (width: number): Plot.PlotOptions => {
      const upright = chanceAxis(Math.max(...chances.marks.map(({ chance }) => chance)));
      const room = width - upright.marginLeft;
      const outputs = labels.length;
      return {
        ...upright,
        ...valueAxis(chances, room),
        height: Math.max(220, Math.min(340, width / 2)),
        marginTop: 12,
        marks: [
          Plot.ruleY([0], { stroke: "var(--line-strong)" }),
          suitsBars(chances, outputs) ? bars(chances, outputs, room) : lines(chances, labels, room),
          Plot.ruleX(
            chances.marks,
            Plot.pointerX({ x: "x", maxRadius: width, strokeOpacity: 0.6 }),
          ),
        ],
      };
    },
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

function bars(chances: Chances, outputs: number, width: number): Plot.Markish {
  const { marks, step } = chances;
  const room = width / slots(chances);
  // Thin bars touch, or their gaps would shimmer.
  const group = step * (room < ELBOW_ROOM ? 1 : Math.min(0.84, (outputs * WIDEST_BAR) / room));
  const edge = (x: number, output: number) => x + group * (output / outputs - 0.5);
  const ink = ({ output }: ChanceMark) => colour(output);
  return Plot.rectY(marks, {
    x1: ({ x, output }: ChanceMark) => edge(x, output),
    x2: ({ x, output }: ChanceMark) => edge(x, output + 1),
    y1: 0,
    y2: "chance",
    fill: ink,
    stroke: ink,
    strokeWidth: 0.75,
  });
}

function suitsBars(chances: Chances, outputs: number): boolean {
  return outputs === 1 || (slots(chances) <= FEW_VALUES && outputs <= COLOURS);
}

function slots({ marks, step }: Chances): number {
  const places = marks.map(({ x }) => x);
  return 1 + (Math.max(...places) - Math.min(...places)) / step;
}

function lines({ marks }: Chances, labels: string[], width: number): Plot.Markish {
  const hasRoom = new Set(marks.map(({ x }) => x)).size * ELBOW_ROOM <= width;
  const curves = labels.map((_, output) => marks.filter((mark) => mark.output === output));
  return curves.map((own, output) => {
    const [place, ink] = [{ x: "x", y: "chance", z: "stretch" }, colour(output)];
    const strokeDasharray = output < COLOURS ? undefined : "6 4";
    // A line shows on both sides of those that are drawn on it.
    const strokeWidth = 2 + 4 * curves.slice(output + 1).filter((it) => covers(it, own)).length;
    const isAlone = ({ stretch }: ChanceMark, at: number) =>
      own[at - 1]?.stretch !== stretch && own[at + 1]?.stretch !== stretch;
    const dots = hasRoom || own.length <= 2 ? own : own.filter(isAlone);
    return [
      labels.length <= 4 && Plot.areaY(own, { ...place, fill: ink, fillOpacity: 0.07 }),
      Plot.lineY(own, { ...place, stroke: ink, strokeWidth, strokeDasharray }),
      Plot.dot(dots, { ...place, fill: ink, r: 2 + strokeWidth / 2 }),
    ].filter((mark) => mark !== false);
  });
}

function covers(over: ChanceMark[], under: ChanceMark[]): boolean {
  const heights = new Map(over.map(({ x, chance }) => [x, chance]));
  return under.every(({ x, chance }) => Math.abs((heights.get(x) ?? NaN) - chance) <= chance / 100);
}

function Swatch({ output }: { output: number }) {
  const kind = output < COLOURS ? "swatch line" : "swatch line dashed";
  return <i class={kind} style={{ color: colour(output) }} />;
}
