const NOTATION = {
  "2d6 + 3; d12": "compare two rolls",
  "4d6kh3": "keep the highest three",
  "2d20kl1": "keep the lowest",
  "3d6!": "sixes explode",
  "2d6ro<=2": "reroll ones and twos, once",
  "10d10cs>=8": "count dice of 8 or more",
  "(d8, d10, d12)kh2": "mix unlike dice",
  "d20 + 5 >= 15": "1 on a success, else 0",
  "X: roll d6; X * X": "roll once, and use it again",
  'd{"miss":3, "hit"}': "faces with names",
  "(hits: d4, banes: d2)": "several values at once",
  "[hand of 5 from {1..13:4}]": "cards from a deck",
};

export function CribSheet() {
  return (
    <details class="crib" open={matchMedia("(width >= 60rem)").matches}>
      <summary>What can I type?</summary>
      <p class="note">Any AnyDice program, or dice on their own:</p>
      <dl>
        {Object.entries(NOTATION).map(([dice, meaning]) => (
          <div key={dice}>
            <dt>
              <code>{dice}</code>
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
      <p class="note">
        The <a href="#docs/tutorial">tutorial</a> and the <a href="#docs/language">reference</a>{" "}
        have the rest.
      </p>
    </details>
  );
}
