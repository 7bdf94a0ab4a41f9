import type { GuessScene } from "../../wasm/oddsmith_web";
import { useFocus } from "../widgets/useFocus";
import { useKeys } from "../widgets/useKeys";
import { useReveal } from "../widgets/useReveal";
import { Prose } from "./Prose";

const ANSWERS = { h: "Too high", l: "Too low", c: "Correct" };
const UNDO = "u";

interface Props {
  scene: GuessScene;
  refusal?: string;
  onReply: (line: string) => void;
}

export function GuessBoard({ scene, refusal, onReply }: Props) {
  const board = useFocus<HTMLElement>();
  const turn = useReveal<HTMLDivElement>(scene);
  const { guess, clues, disputed, found } = scene;

  useKeys(board, (key) => (key in ANSWERS || key === UNDO) && onReply(key));

  return (
    <section ref={board} class="card board guess" aria-label="Game" tabIndex={-1}>
      <p class="note">{scene.invitation}</p>
      <p class={found ? "number won" : "number"} aria-hidden="true">
        {guess.number}
      </p>
      <div class="number-line" aria-hidden="true">
        {scene.lowest}
        <div class="track">
          {clues.map((clue, index) => (
            <i key={index} class="tried" style={{ left: `${100 * clue.guess.position}%` }} />
          ))}
          <i class="pin" style={{ left: `${100 * guess.position}%` }} />
        </div>
        {scene.highest}
      </div>
      <div ref={turn} class="turn">
        <div role="status">
          <Prose passages={scene.remark} />
          {!found && <p class="announcement">{scene.announcement}</p>}
          <p class="refusal">{refusal}</p>
        </div>
        {!found && (
          <div class="answers">
            {Object.entries(ANSWERS).map(([key, label]) => (
              <button key={key} data-repeats aria-keyshortcuts={key} onClick={() => onReply(key)}>
                {label} <kbd aria-hidden="true">{key}</kbd>
              </button>
            ))}
          </div>
        )}
        <div class="actions">
          {disputed.map(({ words, retraction }) => (
            <button key={words} onClick={() => onReply(retraction)}>
              Take back “{words}”
            </button>
          ))}
          {(found || clues.length > 0) && disputed.length === 0 && (
            <button data-repeats aria-keyshortcuts={UNDO} onClick={() => onReply(UNDO)}>
              Undo <kbd aria-hidden="true">{UNDO}</kbd>
            </button>
          )}
        </div>
      </div>
      <ol class="clues" aria-label="Answers so far">
        {clues.map(({ words }, index) => (
          <li key={index}>{words}</li>
        ))}
      </ol>
    </section>
  );
}
