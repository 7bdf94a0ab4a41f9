// What a program and its settings ask of Rust.

import type { Layout, Method, Question } from "../../wasm/oddsmith_web";
import { parameters } from "../editor/parameters";
import type { Program } from "../programs/program";

export function questionOf(program: Program): Question {
  const { text, notation, set } = program;
  return { text, notation, parameters: parameters(set), method: methodOf(program) };
}

export function layoutOf({ view, transpose, title, xLabel, digits, range }: Program): Layout {
  return { view: view === "roll" ? "normal" : view, transpose, title, xLabel, digits, range };
}

function methodOf({ view, method, rolls, compare, times, seed }: Program): Method {
  if (view === "roll") return { kind: "rolled", times, seed };
  return method === "simulated" ? { kind: method, rolls, seed, compare } : { kind: method };
}
