import type { TargetedSubmitEvent } from "preact";
import { useState } from "preact/hooks";

import type { Closing, Grid, NumbeRandScene, Picked } from "../../wasm/oddsmith_web";
import { grouped } from "../counts";
import { DataTable } from "../widgets/DataTable";
import { useFocus } from "../widgets/useFocus";
import { useReveal } from "../widgets/useReveal";
import { Prose } from "./Prose";
import { Ladder, Zoom } from "./RangeView";

interface Props {
  scene: NumbeRandScene;
  refusal?: string;
  /** Plays a pick or `hint`, and says whether it was either. */
  onReply: (line: string) => Promise<boolean>;
}

export function NumbeRandBoard(props: Props) {
  const { scene } = props;
  const last = scene.picks.at(-1);
  return (
    <section class="card board" aria-label="Game" tabIndex={-1}>
      <p class="note">
        <strong>{scene.scenario.name}</strong>: {scene.scenario.description}
      </p>
      <Ladder scene={scene} />
      {scene.ending ? (
        <Ending ending={scene.ending} />
      ) : (
        <>
          <div class="turn" role="status">
            {last && (
              <p>
                <strong class="answer" data-answer={last.answer}>
                  {last.answer}
                </strong>{" "}
                Before it moved, the number was {whereabouts(last)}.
              </p>
            )}
            {last && <Zoom picked={last} highest={scene.highest} />}
            <h3>{scene.heading}</h3>
          </div>
          <PickForm {...props} />
          {last && <DataTable grid={picksSoFar(scene.picks)} />}
        </>
      )}
    </section>
  );
}

function PickForm({ scene, refusal, onReply }: Props) {
  const { hint } = scene;
  const whole = useReveal<HTMLDivElement>(refusal ?? scene);
  const input = useFocus<HTMLInputElement>();
  const [text, setText] = useState("");

  async function submit(event: TargetedSubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    // Cleared at once, so that a double press can't play the same pick at two levels.
    setText("");
    if (!(await onReply(text))) setText((typed) => typed || text);
  }

  function fill(pick: string) {
    setText(pick);
    input.current?.focus();
  }

  return (
    <div ref={whole} class="turn">
      <form class="pick" onSubmit={(event) => void submit(event)}>
        <input
          ref={input}
          type="text"
          inputMode="numeric"
          autocomplete="off"
          aria-label="Your pick"
          placeholder="Your pick"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <button class="primary">Pick</button>
        <button type="button" onClick={() => void onReply("hint")}>
          Hint
        </button>
      </form>
      <p class="refusal" role="alert">
        {refusal}
      </p>
      <div class="hint" aria-live="polite">
        {hint && <Prose passages={hint.words} />}
        {hint && <button onClick={() => fill(hint.pick)}>Use {hint.pick}</button>}
      </div>
    </div>
  );
}

function Ending({ ending: { won, headline, summary, history } }: { ending: Closing }) {
  const heading = useFocus<HTMLHeadingElement>();
  const verdict = useReveal<HTMLDivElement>();
  return (
    <>
      <div ref={verdict} class="turn">
        <h3 ref={heading} class={won ? "headline won" : "headline"} tabIndex={-1}>
          {headline}
        </h3>
        <ul class="summary">
          {summary.map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
      </div>
      <div class="history">
        <DataTable grid={history} />
      </div>
    </>
  );
}

function whereabouts({ stretches }: Picked): string {
  const words = ([first, last]: [number, number]) =>
    first === last ? grouped(first) : `${grouped(first)} to ${grouped(last)}`;
  return stretches.map(words).join(" or ");
}

function picksSoFar(picks: Picked[]): Grid {
  const cells = (picked: Picked) => [
    ...[picked.level, picked.range, picked.pick].map(grouped),
    picked.answer,
    whereabouts(picked),
  ];
  return {
    title: "Your picks",
    notes: [],
    headings: ["Level", "Range", "Pick", "Answer", "The number was"],
    wordy: [3, 4],
    rows: picks.toReversed().map((picked) => ({ cells: cells(picked) })),
  };
}
