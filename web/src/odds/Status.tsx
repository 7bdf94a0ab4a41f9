import type { OddsScene } from "../../wasm/oddsmith_web";
import { counted } from "../counts";
import type { Activity, Ending } from "../engine/Engine";

interface Props {
  activity: Activity | undefined;
  ending: Ending<OddsScene> | undefined;
  /** Whether the odds on show are those of an earlier program. */
  isOutdated: boolean;
  onStop: () => void;
  onRunAgain: () => void;
  onSimulate?: () => void;
}

/** How the work is going, and what can be done about it. */
export function Status({ activity, ending, isOutdated, onStop, onRunAgain, onSimulate }: Props) {
  const scene = ending?.kind === "done" ? ending.result : undefined;
  const isHalted = ending !== undefined && !scene;
  const isRoutine = !activity && !isHalted && !scene?.failure;
  const isHeavy = activity !== undefined || isHalted || (scene?.tooLarge && !scene.chooses);
  return (
    <div class={isRoutine ? "unseen" : "status"}>
      <p role="status">
        {activity ? "Working…" : ending && outcome(ending)}
        {!activity && isOutdated && " The odds below are from before."}
      </p>
      {activity && <progress aria-label="Progress" value={activity.share} />}
      {/* One button for both, so that it keeps the focus. */}
      {(activity ?? isHalted) && (
        <button onClick={activity ? onStop : onRunAgain}>{activity ? "Stop" : "Run again"}</button>
      )}
      {isHeavy && onSimulate && (
        <button class="primary" onClick={onSimulate}>
          Simulate instead
        </button>
      )}
    </div>
  );
}

function outcome(ending: Ending<OddsScene>): string {
  if (ending.kind === "stopped") return "Stopped.";
  if (ending.kind === "failed") return "The run failed.";
  const { failure, tooLarge, outputs } = ending.result;
  if (!failure) return `Showing ${counted(outputs, "output")}.`;
  const trouble = tooLarge ? "This is too large to work out." : "The program has an error.";
  return outputs > 0 ? `${trouble} It got as far as ${counted(outputs, "output")}.` : trouble;
}
