import type { ComponentChildren, TargetedSubmitEvent } from "preact";
import { useState } from "preact/hooks";

import type { Ending } from "../engine/Engine";
import { randomSeed } from "../seed";
import { TextField } from "../widgets/Field";

interface Props<Scene> {
  /** The label of the button. */
  action: string;
  /** The arguments that give the same game in a terminal, but for the seed. */
  command: string;
  start: (seed: string) => Promise<Ending<Scene>>;
  onStarted: (scene: Scene) => void;
  children: ComponentChildren;
}

/** The form that starts a game from a seed. */
export function Setup<Scene>({ action, command, start, onStarted, children }: Props<Scene>) {
  const [typedSeed, setTypedSeed] = useState("");
  const [refusal, setRefusal] = useState<string>();
  const [replay, setReplay] = useState<string>();

  async function submit(event: TargetedSubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const seed = typedSeed.trim() || randomSeed();
    const ending = await start(seed);
    setRefusal(ending.kind === "failed" ? ending.reason : undefined);
    if (ending.kind !== "done") return;
    setReplay(`oddsmith ${command} --seed ${seed}`);
    onStarted(ending.result);
  }

  return (
    <form class="card setup" aria-label="Settings" onSubmit={(event) => void submit(event)}>
      {children}
      <TextField label="Seed" placeholder="random" value={typedSeed} onChange={setTypedSeed} />
      <button class="primary">{action}</button>
      <p class="refusal" role="alert">
        {refusal}
      </p>
      {replay && (
        <p class="note">
          The same game in a terminal:{" "}
          <code>
            {replay.split(/(?= --)/).map((option) => (
              <span key={option}>{option}</span>
            ))}
          </code>
        </p>
      )}
    </form>
  );
}
