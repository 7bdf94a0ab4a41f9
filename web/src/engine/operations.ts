// What a worker can do. Each request says all that it needs, so any worker can answer it.

import * as rust from "../../wasm/oddsmith_web";

/** A question, and which time of asking this is. */
export interface Run {
  question: rust.Question;
  number: number;
}

/** A game from its start: the form, and the lines played since. */
export interface Played<Setup> {
  setup: Setup;
  moves: string[];
}

export interface Rolled {
  setup: rust.YahtzeeSetup;
  trail: rust.Trail;
  isStopped: boolean;
}

type Made = rust.Calculation | rust.Table | rust.Yahtzee;

/** A written game from its start. Each answer is the index of an option. */
export interface Sitting {
  setup: rust.PlaySetup;
  answers: number[];
}

/** What was made last and what it was made of, as the next request mostly needs it again. */
let kept: { recipe: string; made: Made } | undefined;

export function showOdds(run: Run, layout: rust.Layout, width: number, room: number) {
  return calculate(run).scene(layout, width, room);
}

export function saveOdds(run: Run, layout: rust.Layout, format: rust.FileFormat) {
  return calculate(run).file(layout, format);
}

export function showGame({ setup, answers }: Sitting, step: rust.Step) {
  return table(setup).scene(Uint32Array.from(answers), step);
}

export function rankOptions({ setup, answers }: Sitting) {
  return table(setup).hint(Uint32Array.from(answers));
}

export function readAnswer({ setup, answers }: Sitting, line: string) {
  return table(setup).read(Uint32Array.from(answers), line);
}

export function guessMenu() {
  return rust.Guess.menu();
}

export function playGuess({ setup, moves }: Played<rust.GuessSetup>) {
  const game = new rust.Guess(setup);
  for (const line of moves) game.reply(line);
  return game.scene();
}

export function numberandMenu() {
  return rust.NumbeRand.menu();
}

export function playNumbeRand({ setup, moves }: Played<rust.NumbeRandSetup>) {
  const game = new rust.NumbeRand(setup);
  for (const line of moves) game.reply(line);
  return game.scene();
}

export function yahtzeeMenu() {
  return rust.Yahtzee.menu();
}

export function playYahtzee({ setup, trail, isStopped }: Rolled, width: number) {
  const game = reuse([setup, trail], () => new rust.Yahtzee(setup, trail));
  if (!isStopped) game.roll();
  const scene = game.scene(width);
  kept = { recipe: JSON.stringify([setup, scene.trail]), made: game };
  return scene;
}

function calculate(run: Run): rust.Calculation {
  return reuse(run, () => new rust.Calculation(run.question));
}

function table(setup: rust.PlaySetup): rust.Table {
  return reuse(setup, () => new rust.Table(setup));
}

function reuse<Kind extends Made>(inputs: unknown, make: () => Kind) {
  const recipe = JSON.stringify(inputs);
  if (kept?.recipe !== recipe) {
    // Freed first, or it would count against the next one's memory.
    kept?.made.free();
    kept = undefined;
    kept = { recipe, made: make() };
  }
  return kept.made as Kind;
}
