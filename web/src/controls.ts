// Messages and docs name the command line's options. These are the page's controls for them.

import { NOTATIONS, VIEWS } from "./programs/program.ts";

const DOWNLOADS = {
  png: "PNG",
  svg: "SVG",
  csv: "CSV",
  json: "JSON",
  markdown: "Markdown",
  "anydice-csv": "AnyDice CSV",
};

/** The fields in which an option's value is typed. */
const FIELDS = new Map([
  ["--set", "Options › Set or sweep"],
  ["--title", "Options › Title"],
  ["--x-label", "Options › Axis label"],
  ["--digits", "Options › Decimal places"],
  ["--range", "Options › Range"],
  ["--seed", "Options › Seed"],
  ["--simulate", "Simulate"],
  ["--search", "Search"],
  ["--by", "Options › Cards by"],
  ["--label", "Options › Output to play"],
  ["--as", "Play › Seat"],
]);

const CONTROLS = new Map([
  ...FIELDS,
  ...each("--view", "", VIEWS),
  ...each("--notation", "Options › Notation › ", NOTATIONS),
  ...each("--format", "Download › ", DOWNLOADS),
  ["--view", "View"],
  ["--notation", "Options › Notation"],
  ["--format", "Download"],
  ["--transpose", "Transpose"],
  ["--exact", "Fractions"],
  ["--compare", "Beside the exact odds"],
  ["--choices", "The best play"],
  ["--explain", "How it was worked out"],
  ["--file", "Programs › Open files"],
  ["--watch", "Play › Seat › Watch"],
  ["oddsmith roll", "Roll"],
  ["oddsmith play", "Play"],
]);

/** Whether some code is meant for a terminal. `--d6` is a program. */
export function isOption(code: string): boolean {
  return /^(--[a-z][a-z-]|oddsmith (odds|roll|play))/.test(code);
}

/** What does in the page what an `option` such as `--view mean` does, and what to type there. */
export function controlFor(option: string): { name: string; value?: string } | undefined {
  const [flag = "", ...words] = option.split(" ");
  const [name, field] = [CONTROLS.get(option), FIELDS.get(flag)];
  if (name) return { name };
  return field ? { name: field, value: words.join(" ") } : undefined;
}

function each(flag: string, path: string, labels: Record<string, string>): [string, string][] {
  return Object.entries(labels).map(([value, label]) => [`${flag} ${value}`, path + label]);
}
