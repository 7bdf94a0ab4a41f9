import { useState } from "preact/hooks";

import type { YahtzeeScene, YahtzeeSetup } from "../../wasm/oddsmith_web";
import { grouped } from "../counts";
import { useEngine } from "../engine/useEngine";
import { Checkbox } from "../widgets/Checkbox";
import { MenuField, TextField } from "../widgets/Field";
import { Setup } from "./Setup";
import { useScene } from "./useScene";
import { YahtzeeBoard } from "./YahtzeeBoard";

const ROLLS = [100, 1000, 20_000, 1e6, 1e8, 1e10];
const USUAL: YahtzeeSetup = {
  rolls: "20000",
  dice: "5",
  sides: "6",
  all: false,
  firstMatch: false,
};

export function YahtzeeTab() {
  const [engine] = useEngine();
  const [setup, setSetup] = useState(USUAL);
  const { scene, round, begin } = useScene<YahtzeeScene>();
  const { rolls, dice, sides, all, firstMatch } = setup;
  const change = (part: Partial<YahtzeeSetup>) => setSetup({ ...setup, ...part });
  const flags = (all ? " --all" : "") + (firstMatch ? " --first-match" : "");

  return (
    <div class="game">
      <header>
        <h2>How likely is that roll?</h2>
        <p>
          Roll the dice once, over and over, and watch each estimate close in on the exact odds.
        </p>
      </header>
      <Setup
        action="Roll"
        command={`yahtzee --rolls ${rolls} --dice ${dice} --sides ${sides}${flags}`}
        start={(seed) => engine.request("startYahtzee", setup, seed)}
        onStarted={begin}
      >
        <MenuField
          label="Rolls"
          value={rolls}
          options={ROLLS.map((count) => [String(count), grouped(count)])}
          onChange={(rolls) => change({ rolls })}
        />
        <div class="pair">
          <TextField label="Dice" value={dice} onChange={(dice) => change({ dice })} />
          <TextField label="Sides" value={sides} onChange={(sides) => change({ sides })} />
        </div>
        <Checkbox label="Count every outcome" checked={all} onChange={(all) => change({ all })} />
        <Checkbox
          label="Count only a roll’s first match"
          checked={firstMatch}
          onChange={(firstMatch) => change({ firstMatch })}
        />
      </Setup>
      {scene ? (
        <YahtzeeBoard key={round} engine={engine} opening={scene} />
      ) : (
        <p class="card board vacant">Press Roll to start.</p>
      )}
    </div>
  );
}
