import { useEffect } from "preact/hooks";

import type { YahtzeeScene } from "../../wasm/oddsmith_web";
import { grouped } from "../counts";
import { DataTable } from "../widgets/DataTable";
import { Figure } from "../widgets/Figure";
import { Refusal } from "../widgets/Refusal";
import { useFocus } from "../widgets/useFocus";
import { useWidth } from "../widgets/useWidth";

interface Props {
  scene: YahtzeeScene;
  isStopped: boolean;
  refusal?: string;
  onStop: (isStopped: boolean) => void;
  /** Hears how wide each picture should be. */
  onWidth: (width: number) => void;
}

export function YahtzeeBoard({ scene, isStopped, refusal, onStop, onWidth }: Props) {
  const board = useFocus<HTMLElement>();
  const [cell, width] = useWidth<HTMLDivElement>();
  const { made, wanted, finished, pictures } = scene;
  useEffect(() => onWidth(width), [onWidth, width]);

  return (
    <section ref={board} class="card board" aria-label="Game" tabIndex={-1}>
      <div class="tally">
        <strong>{grouped(made)}</strong>
        <p>
          of {grouped(wanted)} rolls.{" "}
          <span role="status">{finished ? "Finished" : isStopped ? "Stopped" : "Rolling…"}</span>
        </p>
        {!finished && (
          <button onClick={() => onStop(!isStopped)}>{isStopped ? "Go on" : "Stop"}</button>
        )}
      </div>
      <progress aria-label="Rolls made" value={made} max={wanted} />
      <Refusal reason={refusal} />
      <div class="multiples">
        {pictures.map((picture, index) => (
          <div key={index} ref={index === 0 ? cell : undefined}>
            <Figure picture={picture} />
          </div>
        ))}
      </div>
      <DataTable grid={scene.table} name="Estimates and exact odds" />
    </section>
  );
}
