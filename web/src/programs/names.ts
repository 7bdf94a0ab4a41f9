import type { Program } from "./program";

const LONGEST = 60;
/** Only the start of a program is searched for a name. */
const OPENING = 500;

/** What to call a program: the name it was given, its title, its opening comment or its first line. */
export function nameOf({ name, program }: { name: string; program: Program }): string {
  const opening = program.text.trimStart().slice(0, OPENING);
  const comment = opening.startsWith("\\") ? opening.split("\\")[1] : undefined;
  const [firstLine = ""] = (program.title.trim() || (comment?.trim() ?? opening)).split("\n");
  return name.trim() || shortened(firstLine) || "Untitled";
}

/** As much as a list or a file's name has room for. */
export function shortened(text: string): string {
  return Array.from(text).slice(0, LONGEST).join("").trim();
}
