// What a program and its settings ask of Rust.

import { useMemo } from "preact/hooks";

import type { Layout, Method, PlaySetup, Question, Script } from "../../wasm/oddsmith_web";
import { parameters } from "../editor/parameters";
import type { Program } from "../programs/program";

/** A pause in typing this long, in milliseconds, runs the program. */
export const PAUSE = 200;

export function questionOf(program: Program): Question {
  return { script: scriptOf(program), method: methodOf(program) };
}

export function layoutOf({ view, transpose, title, xLabel, digits, range, by }: Program): Layout {
  const shown = view === "roll" || view === "play" ? "normal" : view;
  return { view: shown, transpose, title, xLabel, digits, range, by };
}

export function setupOf(program: Program): PlaySetup {
  const { label, watch, seed, search } = program;
  const seats = program.seats.split(";").filter(Boolean);
  return { script: scriptOf(program), label, seats, watch, seed, search: search || null };
}

/** The same object for as long as it holds the same. */
export function useStable<Value>(value: Value): Value {
  const json = JSON.stringify(value);
  return useMemo(() => JSON.parse(json) as Value, [json]);
}

function scriptOf({ text, notation, set }: Program): Script {
  return { text, notation, parameters: parameters(set) };
}

function methodOf({ view, method, rolls, compare, times, seed, search }: Program): Method {
  if (view === "roll") return { kind: "rolled", times, seed };
  if (method !== "simulated") return { kind: method };
  return { kind: method, rolls, seed, compare, search: search || null };
}
