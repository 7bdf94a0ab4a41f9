import { useEffect, useState } from "preact/hooks";

import type { YahtzeeScene } from "../../wasm/oddsmith_web";
import { grouped } from "../counts";
import type { Engine } from "../engine/Engine";
import { DataTable } from "../widgets/DataTable";
import { Convergence } from "./Convergence";
import { useFocus } from "./useFocus";

/** The least time that a slice stays on show, in milliseconds. */
const PACE = 40;
/** A scene joins the charts' trail once the rolls have grown by this factor. */
const TRAIL_STEP = 1.05;

export function YahtzeeBoard({ engine, opening }: { engine: Engine; opening: YahtzeeScene }) {
  const board = useFocus<HTMLElement>();
  const [{ scene, trail }, setRun] = useState({ scene: opening, trail: [opening] });
  const [stopped, setStopped] = useState(false);
  const [failure, setFailure] = useState<string>();
  const { made, wanted, finished } = scene;

  useEffect(() => {
    if (finished || stopped) return;
    const pace = matchMedia("(prefers-reduced-motion)").matches ? 0 : PACE;
    const slices = [engine.request("rollOn"), sleep(pace)] as const;
    let isAwaited = true;
    void Promise.all(slices).then(([ending]) => {
      if (ending.kind === "failed") setFailure(ending.reason);
      if (ending.kind !== "done" || !isAwaited) return;
      const scene = ending.result;
      setRun(({ trail }) => {
        const isFarOn = scene.made >= TRAIL_STEP * (trail.at(-1)?.made ?? 0);
        return { scene, trail: isFarOn || scene.finished ? [...trail, scene] : trail };
      });
    });
    return () => void (isAwaited = false);
  }, [engine, scene, finished, stopped]);

  return (
    <section ref={board} class="card board" aria-label="Game" tabIndex={-1}>
      <div class="tally">
        <p>
          <strong>{grouped(made)}</strong> of {grouped(wanted)} rolls
        </p>
        <p role="status">{finished ? "Finished" : stopped ? "Stopped" : "Rolling…"}</p>
        {!finished && (
          <button onClick={() => setStopped(!stopped)}>{stopped ? "Go on" : "Stop"}</button>
        )}
      </div>
      <progress aria-label="Rolls made" value={made} max={wanted} />
      <p class="refusal" role="alert">
        {failure}
      </p>
      <ul class="legend">
        <li>
          <i class="swatch line" /> estimate
        </li>
        <li>
          <i class="swatch band" /> 95% interval
        </li>
        <li>
          <i class="swatch line dashed ink" /> exact
        </li>
        <li class="note">against the number of rolls</li>
      </ul>
      <div class="multiples">
        {scene.estimates.map((estimate, outcome) => (
          <Convergence key={estimate.name} {...{ estimate, outcome, trail, wanted }} />
        ))}
      </div>
      <DataTable grid={scene.table} name="Estimates and exact odds" />
    </section>
  );
}

function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
