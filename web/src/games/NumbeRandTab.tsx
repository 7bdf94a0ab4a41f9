import { useCallback, useState } from "preact/hooks";

import type { NumbeRandMenu, NumbeRandSetup } from "../../wasm/oddsmith_web";
import type { Engine } from "../engine/Engine";
import type { Played } from "../engine/operations";
import { MenuField } from "../widgets/Field";
import { NumbeRandBoard } from "./NumbeRandBoard";
import { Prose } from "./Prose";
import { Setup } from "./Setup";
import { useGame } from "./useGame";
import { WithMenu } from "./WithMenu";

export function NumbeRandTab() {
  return (
    <WithMenu ask={(engine) => engine.request("numberandMenu")}>
      {(engine, menu) => <NumbeRand engine={engine} menu={menu} />}
    </WithMenu>
  );
}

function NumbeRand({ engine, menu }: { engine: Engine; menu: NumbeRandMenu }) {
  const play = useCallback(
    (game: Played<NumbeRandSetup>) => engine.request("playNumbeRand", game),
    [engine],
  );
  const { resumed, position, refusal, start, move } = useGame("numberand", play);
  const [scenario, setScenario] = useState(
    resumed?.setup.scenario ?? menu.scenarios[0]?.name ?? "",
  );

  return (
    <div class="game">
      <header>
        <h2>Hunt a number that moves</h2>
        <Prose passages={menu.introduction} />
        <details>
          <summary>The rules</summary>
          <Prose passages={menu.rules} />
        </details>
      </header>
      <Setup
        action="New game"
        command={position?.scene.command}
        start={(seed) => start({ setup: { scenario, seed }, moves: [] })}
      >
        <MenuField
          label="Scenario"
          value={scenario}
          options={menu.scenarios.map(({ name }, number) => [name, `${number}. ${name}`])}
          description={menu.scenarios.find(({ name }) => name === scenario)?.description}
          onChange={setScenario}
        />
      </Setup>
      {position ? (
        <NumbeRandBoard
          key={position.round}
          scene={position.scene}
          refusal={refusal}
          onReply={(line) => move(({ setup, moves }) => ({ setup, moves: [...moves, line] }))}
        />
      ) : (
        <p class="card board vacant">Choose a scenario, then press New game.</p>
      )}
    </div>
  );
}
