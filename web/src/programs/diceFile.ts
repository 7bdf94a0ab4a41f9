// A program as a `.dice` file. Its name and settings go in a header, which the command line reads too.

import { attempt } from "../attempt";
import { parameters } from "../editor/parameters";
import { newProgram, type SavedProgram } from "./Library";
import { nameOf, shortened } from "./names";
import { OTHER_FIELDS, plainProgram, programFields, programFrom, TEXT_FIELDS } from "./program";

const LINE = /^\s*#! (\w+):([^\n]*)\n?/;

/** Without the signs that some system bars from a file's name. */
export function fileStem(saved: SavedProgram): string {
  const safe = shortened(nameOf(saved)).replace(/[\\/:*?"<>|\p{Cc}]/gu, "_");
  return safe.replace(/^[. ]+|[. ]+$/g, "") || "Untitled";
}

/** A program that has neither a name nor a setting is its text alone. */
export function fileText({ name, program }: SavedProgram): string {
  const { program: text, set, ...settings } = programFields(program);
  const header = [
    ...Object.entries({ ...(name.trim() && { name }), ...settings }),
    ...parameters(String(set ?? "")).map((parameter) => ["set", parameter] as const),
  ];
  const lines = header.map(([key, value]) => `#! ${key}: ${value}`.replace(/[\r\n]/g, " ").trim());
  return [...lines, text].join("\n");
}

/** A line that isn't right ends the header, and is left for the parser to point at. */
export function fromFile(stem: string, content: string): SavedProgram {
  let { text } = plainProgram(content);
  const [fields, sets]: [Record<string, unknown>, string[]] = [{}, []];
  for (let line; (line = LINE.exec(text)); text = text.slice(line[0].length)) {
    const [key, value] = [String(line[1]), String(line[2]).trim()];
    if (key === "notation" && !/^(roll20|foundry)$/i.test(value)) break;
    if (key === "set") sets.push(value);
    else if (key === "name" || TEXT_FIELDS.includes(key)) fields[key] = value;
    else if (OTHER_FIELDS.includes(key)) fields[key] = attempt(() => JSON.parse(value) as unknown);
    else break;
  }
  const notation = String(fields.notation).toLowerCase();
  const saved = newProgram(
    programFrom({ ...fields, notation, set: sets.join("; "), program: text }),
  );
  if (typeof fields.name === "string") return { ...saved, name: fields.name };
  // A file that we named after its first line leaves the program without a name of its own.
  return stem.replace(/ ?\(\d+\)$/, "") === fileStem(saved) ? saved : { ...saved, name: stem };
}
