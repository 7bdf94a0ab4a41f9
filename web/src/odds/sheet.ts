// A program and its settings, and the JSON in which drafts and links keep them.
// That JSON must open in every later release: keys may be added, but never changed.

import type { Method, View } from "../../wasm/oddsmith_web";

export interface Sheet {
  program: string;
  method: Method;
  view: View;
  transpose: boolean;
}

export const VIEWS: Record<View, string> = {
  normal: "Normal",
  "at-least": "At least",
  "at-most": "At most",
  summary: "Summary",
};

export function plainSheet(program: string): Sheet {
  // The editor counts a line end as one character, and so must the places of messages.
  const lines = program.replace(/\r\n?/g, "\n");
  return { program: lines, method: { kind: "rounded" }, view: "normal", transpose: false };
}

export function sheetToJson({ program, method, view, transpose }: Sheet): string {
  return JSON.stringify({
    program,
    ...(view !== "normal" && { view }),
    ...(transpose && { transpose }),
    ...(method.kind === "exact" && { exact: true }),
    ...(method.kind === "simulated" && { rolls: method.rolls, seed: method.seed }),
  });
}

/** Throws unless there is a program. A setting that makes no sense is left at its usual value. */
export function sheetFromJson(json: string): Sheet {
  const fields = JSON.parse(json) as Record<string, unknown>;
  const { program, view, transpose, exact, rolls, seed } = fields;
  if (typeof program !== "string") throw new TypeError("a sheet needs a program");

  const sheet = { ...plainSheet(program), transpose: transpose === true };
  if (isView(view)) sheet.view = view;
  if (exact === true) sheet.method = { kind: "exact" };
  if (isCount(rolls) && typeof seed === "string") sheet.method = { kind: "simulated", rolls, seed };
  return sheet;
}

function isView(name: unknown): name is View {
  return typeof name === "string" && Object.hasOwn(VIEWS, name);
}

function isCount(count: unknown): count is number {
  return typeof count === "number" && Number.isSafeInteger(count) && count > 0;
}
