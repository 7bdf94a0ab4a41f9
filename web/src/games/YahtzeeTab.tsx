import { useCallback, useEffect, useState } from "preact/hooks";

import type { YahtzeeMenu, YahtzeeSetup } from "../../wasm/oddsmith_web";
import { grouped } from "../counts";
import type { Engine } from "../engine/Engine";
import type { Rolled } from "../engine/operations";
import { Checkbox } from "../widgets/Checkbox";
import { MenuField, TextField } from "../widgets/Field";
import { Setup } from "./Setup";
import { useGame } from "./useGame";
import { WithMenu } from "./WithMenu";
import { YahtzeeBoard } from "./YahtzeeBoard";

const ROLLS = [100, 1000, 20_000, 1e6, 1e8, 1e10];
const USUAL: YahtzeeSetup = {
  rolls: "20000",
  dice: "5",
  sides: "6",
  all: false,
  firstMatch: false,
  seed: "",
};
/** Up to so many rolls a slice is over too soon to see, and stays on show for `PACE` milliseconds. */
const QUICK_ROLLS = 10_000_000;
const PACE = 30;

export function YahtzeeTab() {
  return (
    <WithMenu ask={(engine) => engine.request("yahtzeeMenu")}>
      {(engine, menu) => <Yahtzee engine={engine} menu={menu} />}
    </WithMenu>
  );
}

function Yahtzee({ engine, menu }: { engine: Engine; menu: YahtzeeMenu }) {
  const [width, setWidth] = useState(0);
  const play = useCallback(
    (run: Rolled) => engine.request("playYahtzee", run, width),
    [engine, width],
  );
  const { resumed, position, refusal, start, move } = useGame("yahtzee", play);
  const [setup, setSetup] = useState({ ...USUAL, ...resumed?.setup });
  const { rolls, dice, sides, all, firstMatch } = setup;
  const change = (part: Partial<YahtzeeSetup>) => setSetup({ ...setup, ...part });
  const goOn = useCallback(
    (part?: Partial<Rolled>) => void move((run, { trail }) => ({ ...run, trail, ...part })),
    [move],
  );

  useEffect(() => {
    if (!position || position.scene.finished || position.record.isStopped) return;
    const isPaced =
      position.scene.made < QUICK_ROLLS && !matchMedia("(prefers-reduced-motion)").matches;
    const timer = setTimeout(goOn, isPaced ? PACE : 0);
    return () => clearTimeout(timer);
  }, [position, goOn]);

  return (
    <div class="game">
      <header>
        <h2>How likely is that roll?</h2>
        <p>
          Roll the dice once, over and over, and watch each estimate close in on the exact odds.
        </p>
        <details>
          <summary>The outcomes</summary>
          <dl class="outcomes">
            {menu.outcomes.map(({ name, definition }) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{definition}</dd>
              </div>
            ))}
          </dl>
          <p>
            A roll counts for every outcome that it fits. Its <em>first match</em> is the one that
            comes first in this list, so that is never a Full House. Only the first three are
            counted, unless you ask for every outcome.
          </p>
        </details>
      </header>
      <Setup
        action="Roll"
        command={position?.scene.command}
        start={(seed) => start({ setup: { ...setup, seed }, trail: [], isStopped: false })}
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
      {position ? (
        <YahtzeeBoard
          key={position.round}
          scene={position.scene}
          isStopped={position.record.isStopped}
          refusal={refusal}
          onStop={(isStopped) => goOn({ isStopped })}
          onWidth={setWidth}
        />
      ) : (
        <p class="card board vacant">Press Roll to start.</p>
      )}
    </div>
  );
}
