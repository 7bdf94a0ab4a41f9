import type { OddsScene, PlayScene } from "../../wasm/oddsmith_web";
import { counted } from "../counts";
import type { Activity, Ending } from "../engine/Engine";

const TROUBLES = {
  mistake: "The program has an error.",
  "too-large": "This is too large to work out.",
  stopped: "Stopped.",
};

interface Props {
  activity: Activity | undefined;
  ending: Ending<OddsScene | PlayScene> | undefined;
  /** Whether the odds on show are those of an earlier program. */
  isOutdated: boolean;
  onStop: () => void;
  onRunAgain: () => void;
  /** A quicker way, if there is one. */
  instead?: { label: string; onClick: () => void };
}

/** How the work is going, and what can be done about it. */
export function Status({ activity, ending, isOutdated, onStop, onRunAgain, instead }: Props) {
  const scene = ending?.kind === "done" ? ending.result : undefined;
  const how = scene?.verdict.ending ?? ending?.kind ?? "finished";
  const isHalted = how === "stopped" || how === "failed";
  const isHeavy = activity !== undefined || how === "stopped" || how === "too-large";
  return (
    <div class={activity || how !== "finished" ? "status" : "unseen"}>
      <p role="status">
        {activity ? "Working…" : ending && outcome(ending)}
        {!activity && isOutdated && " The odds below are from before."}
      </p>
      {/* Apart from the status, which would be read out at each change. */}
      {activity?.gap && <p>The gap is {activity.gap}. Stop gives the play so far.</p>}
      {activity && <progress aria-label="Progress" value={activity.share} />}
      {/* One button for both, so that it keeps the focus. */}
      {(activity ?? isHalted) && (
        <button onClick={activity ? onStop : onRunAgain}>{activity ? "Stop" : "Run again"}</button>
      )}
      {isHeavy && instead && (
        <button class="primary" onClick={instead.onClick}>
          {instead.label}
        </button>
      )}
    </div>
  );
}

function outcome(ending: Ending<OddsScene | PlayScene>): string {
  if (ending.kind === "failed") return ending.reason;
  if (ending.kind !== "done") return TROUBLES.stopped;
  const { verdict } = ending.result;
  if (!("finished" in ending.result))
    return verdict.ending === "finished" ? "" : TROUBLES[verdict.ending];
  const { finished } = ending.result;
  const outputs = counted(finished, "output");
  if (verdict.ending === "finished") return `Showing ${outputs}.`;
  return TROUBLES[verdict.ending] + (finished > 0 ? ` It got as far as ${outputs}.` : "");
}
