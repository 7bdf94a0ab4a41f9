import * as Plot from "@observablehq/plot";
import { useCallback } from "preact/hooks";

import type { Estimate, YahtzeeScene } from "../../wasm/oddsmith_web";
import { chanceAxis } from "../widgets/chanceAxis";
import { Figure } from "../widgets/Figure";

interface Props {
  estimate: Estimate;
  /** Its place among each scene's estimates. */
  outcome: number;
  trail: YahtzeeScene[];
  wanted: number;
}

/** One outcome's estimate and interval against the number of rolls, around its exact chance. */
export function Convergence({ estimate, outcome, trail, wanted }: Props) {
  const { name, exact, percent, exactPercent } = estimate;
  const draw = useCallback((): Plot.PlotOptions => {
    const points = trail.map(({ made, estimates }) => ({ made, ...estimates[outcome] }));
    // The scale closes in too, or the late estimates would be one flat line.
    const earlier = points.findLast(({ made }) => made * 100 <= (points.at(-1)?.made ?? 0));
    const { low = 0, high = 1 } = earlier ?? points[0] ?? {};
    const reach = Math.max(high - exact, exact - low);
    const domain = [Math.max(0, exact - reach), Math.min(1, exact + reach)];
    const { marginLeft, y } = chanceAxis(reach / 10);
    return {
      height: 160,
      marginLeft,
      marginRight: 14,
      marginTop: 10,
      clip: true,
      x: {
        type: "log",
        domain: [trail[0]?.made, wanted],
        label: null,
        ticks: 4,
        tickSize: 0,
        tickPadding: 8,
        tickFormat: brief,
      },
      y: { ...y, domain, ticks: 3, nice: false },
      marks: [
        Plot.areaY(points, { x: "made", y1: "low", y2: "high", fill: "var(--band)" }),
        Plot.ruleY([exact], { stroke: "var(--ink)", strokeDasharray: "4 3" }),
        Plot.lineY(points, { x: "made", y: "probability", stroke: "var(--series-0)" }),
      ],
    };
  }, [trail, outcome, exact, wanted]);

  return (
    <div>
      <h3>{name}</h3>
      <p class="note">
        about <strong>{percent}</strong>, against {exactPercent}
      </p>
      <Figure label={`The estimate for ${name} against the number of rolls`} draw={draw} />
    </div>
  );
}

function brief(rolls: number): string {
  return rolls.toLocaleString("en-US", { notation: "compact" });
}
