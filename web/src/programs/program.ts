// A program with its settings, and the fields in which links, files and storage keep it.
// Those must open in every later release: keys may be added, but never changed.

import type { Layout, Notation } from "../../wasm/oddsmith_web";
import { difference } from "../difference.ts";
import { randomSeed } from "../seed.ts";

export const VIEWS = {
  normal: "Normal",
  "at-least": "At least",
  "at-most": "At most",
  summary: "Summary",
  mean: "Mean",
  roll: "Roll",
  play: "Play",
} satisfies Record<Layout["view"] | "roll" | "play", string>;

export const NOTATIONS: Record<Notation, string> = {
  oddsmith: "oddsmith",
  roll20: "Roll20",
  foundry: "Foundry VTT",
};

/** The fields besides `program` that are strings, and those that aren't. */
export const TEXT_FIELDS = [
  "notation",
  "set",
  "view",
  "seed",
  "title",
  "xLabel",
  "digits",
  "range",
  "by",
  "label",
  "seats",
];
export const OTHER_FIELDS = [
  "transpose",
  "exact",
  "compare",
  "rolls",
  "lastRolls",
  "times",
  "search",
  "watch",
];

/** What its author has typed, and would be sorry to lose. */
const WORK = { text: "", set: "", title: "", xLabel: "", digits: "", range: "", by: "", label: "" };

/** The ways to look at it, which a click brings back. */
export interface Settings {
  view: keyof typeof VIEWS;
  transpose: boolean;
  method: "rounded" | "exact" | "simulated";
  /** How long a simulation is, and whether it stands beside the exact odds. */
  rolls: number;
  compare: boolean;
  /** How often the Roll view rolls. */
  times: number;
  /** With how many playouts a game's choices are searched, or 0 for the best play. */
  search: number;
  /** Whose choices the Play view asks for, with semicolons between, unless it is only watched. */
  seats: string;
  watch: boolean;
  /** Blank until one is needed. */
  seed: string;
}

export type Program = typeof WORK & Settings & { notation: Notation };

export function plainProgram(text: string): Program {
  return {
    ...WORK,
    // The editor counts a line end as one character, and so must the places of messages.
    text: text.replace(/\r\n?/g, "\n"),
    notation: "oddsmith",
    view: "normal",
    transpose: false,
    method: "rounded",
    rolls: 100_000,
    compare: false,
    times: 1,
    search: 0,
    seats: "",
    watch: false,
    seed: "",
  };
}

export function changed(program: Program, part: Partial<Program>): Program {
  const next = { ...program, ...part };
  const needsSeed = isRandom(next) && !isRandom(program) && !next.seed.trim();
  return needsSeed ? { ...next, seed: randomSeed() } : next;
}

/** Whether two programs differ in no more than their settings. */
export function isSameWork(one: Program, other: Program): boolean {
  return one.notation === other.notation && workKeys().every((key) => one[key] === other[key]);
}

/** At most how many of the characters that were typed `before` are gone `after`. */
export function loss(before: Program, after: Program): number {
  const changes = workKeys().map((key) => difference(before[key], after[key]));
  return changes.reduce((sum, { from, to }) => sum + to - from, 0);
}

/** Leaves out whatever has its usual value. */
export function programFields(program: Program): Record<string, string | number | boolean> {
  const { text, method, rolls, ...rest } = program;
  const usual: Record<string, unknown> = { ...plainProgram("") };
  return {
    program: text,
    ...Object.fromEntries(Object.entries(rest).filter(([key, value]) => value !== usual[key])),
    ...(method === "exact" && { exact: true }),
    // `rolls` also says that it is simulated.
    ...(method === "simulated" ? { rolls } : rolls !== usual.rolls && { lastRolls: rolls }),
    ...(isRandom(program) && { seed: program.seed }),
  };
}

/** Throws unless there is a text. A setting that makes no sense is left at its usual value. */
export function programFrom(json: unknown): Program {
  const fields = json as Record<string, unknown>;
  const { view, notation, transpose, compare, times, exact, rolls, lastRolls, seed } = fields;
  const { search, seats, watch } = fields;
  if (typeof fields.program !== "string") throw new TypeError("there is no program");

  const program = plainProgram(fields.program);
  for (const key of workKeys()) {
    const value = fields[key];
    if (key !== "text" && typeof value === "string") program[key] = value;
  }
  const settings: Partial<Program> = {
    transpose: transpose === true,
    compare: compare === true,
    watch: watch === true,
    ...(isKey(view, VIEWS) && { view }),
    ...(isKey(notation, NOTATIONS) && { notation }),
    ...(isCount(times) && { times }),
    ...(isCount(search) && { search }),
    ...(typeof seats === "string" && { seats }),
    ...(exact === true && { method: "exact" }),
    ...(isCount(lastRolls) && { rolls: lastRolls }),
    ...(typeof seed === "string" && isCount(rolls) && { method: "simulated", rolls }),
  };
  return { ...changed(program, settings), ...(typeof seed === "string" && { seed }) };
}

/** Whether its seed matters. */
export function isRandom({ view, method }: Settings): boolean {
  return view === "roll" || view === "play" || method === "simulated";
}

function workKeys() {
  return Object.keys(WORK) as (keyof typeof WORK)[];
}

function isKey<Table extends object>(name: unknown, table: Table): name is keyof Table {
  return typeof name === "string" && Object.hasOwn(table, name);
}

function isCount(count: unknown): count is number {
  return typeof count === "number" && Number.isSafeInteger(count) && count > 0;
}
