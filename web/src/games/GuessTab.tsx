import { useState } from "preact/hooks";

import type { GuessMenu, GuessScene } from "../../wasm/oddsmith_web";
import type { Engine } from "../engine/Engine";
import { MenuField, TextField } from "../widgets/Field";
import { GuessBoard } from "./GuessBoard";
import { Prose } from "./Prose";
import { Setup } from "./Setup";
import { useScene } from "./useScene";
import { WithMenu } from "./WithMenu";

export function GuessTab() {
  return (
    <WithMenu ask={(engine) => engine.request("guessMenu")}>
      {(engine, menu) => <Guess engine={engine} menu={menu} />}
    </WithMenu>
  );
}

function Guess({ engine, menu }: { engine: Engine; menu: GuessMenu }) {
  const [setup, setSetup] = useState(menu.usual);
  const { scene, refusal, round, begin, play } = useScene<GuessScene>();
  const { min, max, strategy } = setup;
  const description = menu.strategies.find(({ name }) => name === strategy)?.description;

  return (
    <div class="game">
      <header>
        <h2>The computer finds your number</h2>
        <Prose passages={menu.introduction} />
      </header>
      <Setup
        action="New game"
        command={`guess --min ${min} --max ${max} --strategy ${strategy}`}
        start={(seed) => engine.request("startGuess", setup, seed)}
        onStarted={begin}
      >
        <div class="pair">
          <TextField label="Lowest" value={min} onChange={(min) => setSetup({ ...setup, min })} />
          <TextField label="Highest" value={max} onChange={(max) => setSetup({ ...setup, max })} />
        </div>
        <MenuField
          label="Strategy"
          value={strategy}
          options={menu.strategies.map(({ name }) => [name, name])}
          description={description && `It ${description}.`}
          onChange={(strategy) => setSetup({ ...setup, strategy })}
        />
      </Setup>
      {scene ? (
        <GuessBoard
          key={round}
          scene={scene}
          refusal={refusal}
          onReply={(line) => void play(engine.request("replyToGuess", line))}
        />
      ) : (
        <p class="card board vacant">Think of a number, then press New game.</p>
      )}
    </div>
  );
}
