// What a worker can do. It holds one calculation, or one game, between requests.

import * as rust from "../../wasm/oddsmith_web";

let latest: { question: string; calculation: rust.Calculation } | undefined;
let game: rust.Guess | rust.NumbeRand | rust.Yahtzee | undefined;

export function showOdds(question: rust.Question, layout: rust.Layout, cells: number) {
  return calculate(question).scene(layout, cells);
}

export function saveOdds(question: rust.Question, layout: rust.Layout, format: rust.FileFormat) {
  return calculate(question).file(layout, format);
}

export function guessMenu() {
  return rust.Guess.menu();
}

export function startGuess(setup: rust.GuessSetup, seed: string) {
  game = new rust.Guess(setup, seed);
  return game.scene();
}

export function replyToGuess(line: string) {
  const guess = current(rust.Guess);
  guess.reply(line);
  return guess.scene();
}

export function numberandMenu() {
  return rust.NumbeRand.menu();
}

export function startNumbeRand(scenario: string, seed: string) {
  game = new rust.NumbeRand(scenario, seed);
  return game.scene();
}

export function pickNumber(text: string) {
  const numberand = current(rust.NumbeRand);
  numberand.pick(text);
  return numberand.scene();
}

export function askForHint() {
  const numberand = current(rust.NumbeRand);
  numberand.hint();
  return numberand.scene();
}

export function startYahtzee(setup: rust.YahtzeeSetup, seed: string) {
  game = new rust.Yahtzee(setup, seed);
  return game.roll();
}

export function rollOn() {
  return current(rust.Yahtzee).roll();
}

function calculate(question: rust.Question): rust.Calculation {
  const asked = JSON.stringify(question);
  if (latest?.question !== asked) {
    // Freed first, or it would count against the next one's memory.
    latest?.calculation.free();
    latest = undefined;
    latest = { question: asked, calculation: new rust.Calculation(question) };
  }
  return latest.calculation;
}

function current<Game>(kind: new (...inputs: never[]) => Game): Game {
  if (game instanceof kind) return game;
  throw new Error("That game is gone. Start a new one.");
}
