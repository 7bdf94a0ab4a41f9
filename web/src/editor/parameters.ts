// A program's `set`: what the command line takes after each `--set`, with semicolons between.

const QUOTED = String.raw`"[^"]*"(?!\w)`;
/** A semicolon ends one only before the next one's name. */
const ENTRY = new RegExp(String.raw`(?:${QUOTED}|[^;]|;(?!\s*\w+\s*=))+`, "g");
const SEMICOLONS = new RegExp(String.raw`(${QUOTED})|(?:;\s*)+`, "g");

/** Each is like `AC=15` or `AC=10..22`. A semicolon between values is as good as a comma. */
export function parameters(set: string): string[] {
  const withCommas = (entry: string) =>
    entry.replace(SEMICOLONS, (_, quoted?: string) => quoted ?? ", ").replace(/^, |, $/g, "");
  return entries(set)
    .map((entry) => withCommas(entry.trim()))
    .filter(Boolean);
}

function parameterName(parameter: string): string {
  return parameter.replace(/=.*/s, "").trim();
}

/** What a variable is set to, as it was typed. */
export function valuesOf(set: string, name: string): string | undefined {
  return entries(set)
    .find((entry) => parameterName(entry) === name)
    ?.replace(/^[^=]*=?/, "");
}

/** The same `set`, but with these values for a variable, or with none. */
export function withValues(set: string, name: string, values?: string): string {
  const all = entries(set).map((entry) => entry.trim());
  const index = all.findIndex((parameter) => parameterName(parameter) === name);
  const entry = values === undefined ? [] : [`${name}=${values}`];
  return all.toSpliced(index < 0 ? all.length : index, 1, ...entry).join("; ");
}

/** The variables that it names. */
export function namesIn(set: string): string[] {
  return entries(set).map(parameterName);
}

function entries(set: string): string[] {
  return (set.match(ENTRY) ?? []).filter((entry) => entry.trim());
}
