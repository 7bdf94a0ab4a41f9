import type { ComponentChildren, TargetedSubmitEvent } from "preact";
import { useState } from "preact/hooks";

import { randomSeed } from "../seed";
import { TextField } from "../widgets/Field";
import { Refusal } from "../widgets/Refusal";

interface Props {
  /** The label of the button. */
  action: string;
  /** The arguments that give the game on the board in a terminal. */
  command: string | undefined;
  /** Starts a game, or says why it can't. */
  start: (seed: string) => Promise<string | undefined>;
  children: ComponentChildren;
}

/** The form that starts a game from a seed. */
export function Setup({ action, command, start, children }: Props) {
  const [seed, setSeed] = useState("");
  const [refusal, setRefusal] = useState<string>();

  async function submit(event: TargetedSubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    setRefusal(undefined);
    setRefusal(await start(seed.trim() || randomSeed()));
  }

  return (
    <form class="card setup" aria-label="Settings" onSubmit={(event) => void submit(event)}>
      {children}
      <TextField label="Seed" placeholder="random" value={seed} onChange={setSeed} />
      <button class="primary">{action}</button>
      <Refusal reason={refusal} />
      {command && (
        <p class="note">
          The same game in a terminal:{" "}
          <code>
            {`oddsmith ${command}`.split(/(?= --)/).map((option) => (
              <span key={option}>{option}</span>
            ))}
          </code>
        </p>
      )}
    </form>
  );
}
