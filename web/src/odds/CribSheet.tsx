import type { Notation } from "../../wasm/oddsmith_web";
import { NOTATIONS } from "../programs/program";

/** What each notation writes for something, if it can. */
const CRIBS: [meaning: string, oddsmith: string, roll20?: string, foundry?: string][] = [
  ["compare two rolls", "2d6 + 3; d12", "[[2d6 + 3]] [[d12]]", "[[2d6 + 3]] [[d12]]"],
  ["keep the highest three", "4d6kh3", "4d6kh3", "4d6kh3"],
  ["keep the lowest", "2d20kl1", "2d20kl1", "2d20kl1"],
  ["sixes explode", "3d6!", "3d6!", "3d6x"],
  ["reroll ones and twos, once", "2d6ro<=2", "2d6ro<2", "2d6r<=2"],
  ["count dice of 8 or more", "10d10cs>=8", "10d10>8", "10d10cs>=8"],
  ["mix unlike dice", "(d8, d10, d12)kh2", "{d8, d10, d12}kh2", "{d8, d10, d12}kh2"],
  ["1 on a success, else 0", "d20 + 5 >= 15", "{d20 + 5}>15", "{d20 + 5}cs>=15"],
  ["roll once, and use it again", "X: roll d6; X * X"],
  ["something that is 2.5% likely", "chance 2.5%"],
  ["a table of chances", 'd{"gem": 5%, "ore": rest}'],
  ["faces with names", 'd{"miss":3, "hit"}'],
  ["several values at once", "(hits: d4, banes: d2)"],
  ["cards from a deck", "[hand of 5 from {1..13:4}]"],
];

export function CribSheet({ notation }: { notation: Notation }) {
  const isOurs = notation === "oddsmith";
  return (
    <details class="crib" open={matchMedia("(width >= 60rem)").matches}>
      <summary>What can I type?</summary>
      <p class="note">
        {isOurs
          ? "Any AnyDice program, or dice on their own:"
          : `Formulas of ${NOTATIONS[notation]}, one to a line:`}
      </p>
      <dl>
        {CRIBS.map(([meaning, oddsmith, roll20, foundry]) => {
          const dice = { oddsmith, roll20, foundry }[notation];
          return (
            dice && (
              <div key={meaning}>
                <dt>
                  <code>{dice}</code>
                </dt>
                <dd>{meaning}</dd>
              </div>
            )
          );
        })}
      </dl>
      {isOurs ? (
        <p class="note">
          The <a href="#docs/tutorial">tutorial</a> and the <a href="#docs/language">reference</a>{" "}
          have the rest.
        </p>
      ) : (
        <p class="note">
          The page on <a href="#docs/tabletops">tabletops</a> has the rest.
        </p>
      )}
    </details>
  );
}
