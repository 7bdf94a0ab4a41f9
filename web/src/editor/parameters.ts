// A program's `set`: what the command line takes after each `--set`, with semicolons between.

/** Each is like `AC=15` or `AC=10..22`. */
export function parameters(set: string): string[] {
  return entries(set).map((entry) => entry.trim());
}

export function parameterName(parameter: string): string {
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
  const all = parameters(set);
  const index = all.findIndex((parameter) => parameterName(parameter) === name);
  const entry = values === undefined ? [] : [`${name}=${values}`];
  return all.toSpliced(index < 0 ? all.length : index, 1, ...entry).join("; ");
}

/** A semicolon in quotes is part of a name. */
function entries(set: string): string[] {
  return (set.match(/(?:"[^"]*"?|[^;"])+/g) ?? []).filter((entry) => entry.trim());
}
