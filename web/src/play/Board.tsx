import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

import type { PlayScene } from "../../wasm/oddsmith_web";
import { counted } from "../counts";
import { DataTable } from "../widgets/DataTable";
import { Refusal } from "../widgets/Refusal";
import { useKeys } from "../widgets/useKeys";
import { useReveal } from "../widgets/useReveal";
import { Answers } from "./Answers";
import type { Play } from "./usePlay";

interface Props {
  play: Play;
  scene: PlayScene;
  /** Whether it was opened from a link, by someone who has come to play and not to write. */
  isVisit: boolean;
}

/** A written game: what has happened, and what to do about it. */
export function Board({ play, scene, isVisit }: Props) {
  const { asked, ending, mistakes } = scene;
  const [result, ...summary] = ending;
  const boardRef = useRef<HTMLElement>(null);
  const hint = useReveal<HTMLDivElement>(play.aside);
  const wasVisitRef = useRef(isVisit);
  useLayoutEffect(() => {
    if (wasVisitRef.current) boardRef.current?.scrollIntoView({ block: "nearest" });
  }, []);
  useKeys(boardRef, (key) => {
    if (key === "?" && asked) void play.hint();
    if (key === "u") play.undo();
  });

  return (
    <section ref={boardRef} class="board play" aria-label="Game" tabIndex={-1}>
      <Log lines={scene.lines} earlier={scene.earlier} />
      {asked && asked.variables.length > 0 && (
        <dl class="outcomes">
          {asked.variables.map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      )}
      <div role="status">
        {(asked ?? result) && <h2>{asked?.question ?? result}</h2>}
        {summary.map((line, index) => (
          <p key={index}>{line}</p>
        ))}
      </div>
      {mistakes && <DataTable grid={mistakes} name="Mistakes" />}
      {asked && <Answers asked={asked} play={play} />}
      <div class="actions">
        {asked && (
          <button aria-keyshortcuts="?" onClick={() => void play.hint()}>
            Hint <kbd aria-hidden="true">?</kbd>
          </button>
        )}
        {play.canUndo && (
          <button data-repeats aria-keyshortcuts="u" onClick={play.undo}>
            Undo <kbd aria-hidden="true">u</kbd>
          </button>
        )}
      </div>
      <Refusal reason={play.aside?.refusal} />
      {play.aside?.hint && (
        <div ref={hint}>
          <DataTable grid={play.aside.hint} name="Hint" />
        </div>
      )}
    </section>
  );
}

function Log({ lines, earlier }: Pick<PlayScene, "lines" | "earlier">) {
  const logRef = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => logRef.current?.scrollTo(0, logRef.current.scrollHeight), [lines]);
  // Thousands of lines needn't be compared again at every key press.
  const told = useMemo(
    () =>
      lines.map(({ text, own, change }, index) => (
        <p key={earlier + index} class={own ? "own" : change ? "change" : undefined}>
          {text}
        </p>
      )),
    [lines, earlier],
  );
  return (
    <div ref={logRef} class="log" role="log" aria-label="What has happened" tabIndex={0}>
      {earlier > 0 && <p class="note">After {counted(earlier, "earlier line")}:</p>}
      {told}
    </div>
  );
}
