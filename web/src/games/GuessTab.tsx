import { useCallback, useState } from "preact/hooks";

import type { GuessMenu, GuessSetup } from "../../wasm/oddsmith_web";
import type { Engine } from "../engine/Engine";
import type { Played } from "../engine/operations";
import { MenuField, TextField } from "../widgets/Field";
import { GuessBoard } from "./GuessBoard";
import { Prose } from "./Prose";
import { Setup } from "./Setup";
import { useGame } from "./useGame";
import { WithMenu } from "./WithMenu";

export function GuessTab() {
  return (
    <WithMenu ask={(engine) => engine.request("guessMenu")}>
      {(engine, menu) => <Guess engine={engine} menu={menu} />}
    </WithMenu>
  );
}

function Guess({ engine, menu }: { engine: Engine; menu: GuessMenu }) {
  const play = useCallback(
    (game: Played<GuessSetup>) => engine.request("playGuess", game),
    [engine],
  );
  const { resumed, position, refusal, start, move } = useGame("guess", play);
  const [setup, setSetup] = useState({ ...menu.usual, ...resumed?.setup });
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
        command={position?.scene.command}
        start={(seed) => start({ setup: { ...setup, seed }, moves: [] })}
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
      {position ? (
        <GuessBoard
          key={position.round}
          scene={position.scene}
          refusal={refusal}
          onReply={(line) => void move(({ setup, moves }) => ({ setup, moves: [...moves, line] }))}
        />
      ) : (
        <p class="card board vacant">Think of a number, then press New game.</p>
      )}
    </div>
  );
}
