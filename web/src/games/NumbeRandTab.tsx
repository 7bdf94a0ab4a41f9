import { useState } from "preact/hooks";

import type { NumbeRandMenu, NumbeRandScene } from "../../wasm/oddsmith_web";
import type { Engine } from "../engine/Engine";
import { MenuField } from "../widgets/Field";
import { NumbeRandBoard } from "./NumbeRandBoard";
import { Prose } from "./Prose";
import { Setup } from "./Setup";
import { useScene } from "./useScene";
import { WithMenu } from "./WithMenu";

export function NumbeRandTab() {
  return (
    <WithMenu ask={(engine) => engine.request("numberandMenu")}>
      {(engine, menu) => <NumbeRand engine={engine} menu={menu} />}
    </WithMenu>
  );
}

function NumbeRand({ engine, menu }: { engine: Engine; menu: NumbeRandMenu }) {
  const [scenario, setScenario] = useState(menu.scenarios[0]?.name ?? "");
  const { scene, refusal, round, begin, play } = useScene<NumbeRandScene>();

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
        command={`numberand ${scenario}`}
        start={(seed) => engine.request("startNumbeRand", scenario, seed)}
        onStarted={begin}
      >
        <MenuField
          label="Scenario"
          value={scenario}
          options={menu.scenarios.map(({ name }, number) => [name, `${number}. ${name}`])}
          description={menu.scenarios.find(({ name }) => name === scenario)?.description}
          onChange={setScenario}
        />
      </Setup>
      {scene ? (
        <NumbeRandBoard
          key={round}
          scene={scene}
          refusal={refusal}
          onPick={(text) => play(engine.request("pickNumber", text))}
          onHint={() => void play(engine.request("askForHint"))}
        />
      ) : (
        <p class="card board vacant">Choose a scenario, then press New game.</p>
      )}
    </div>
  );
}
