// Programs as `.dice` files, which hold the text alone, as the command line reads it.

import { saveFile } from "../files";
import { newProgram, type SavedProgram } from "./Library";
import { nameOf } from "./names";
import { plainProgram } from "./program";

/** Room for the longest program, in UTF-16. */
const MOST_BYTES = 2_000_002;

export function saveDiceFile(saved: SavedProgram): void {
  const content = new Blob([saved.program.text], { type: "application/octet-stream" });
  saveFile([nameOf(saved)], "dice", content);
}

/** A new program and any doubt about it, or a sentence on why there is none. */
export async function readDiceFile(
  file: File,
): Promise<{ saved: SavedProgram; doubt?: string } | string> {
  if (file.size > MOST_BYTES) return `${file.name} is too long: a program has at most 1 MB.`;
  const text = await readText(file);
  if (text === undefined) return `${file.name} couldn’t be read.`;
  if (text.includes("\0")) return `${file.name} isn’t plain text. Save it as UTF-8.`;
  const doubt = `${file.name} isn’t in UTF-8, so some of its characters now read “\ufffd”.`;
  const saved = newProgram(plainProgram(text), file.name.replace(/\.\w+$/, ""));
  return text.includes("\ufffd") ? { saved, doubt } : { saved };
}

/** Unlike `Blob.text`, a reader heeds a byte-order mark. */
function readText(file: File): Promise<string | undefined> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(typeof reader.result === "string" ? reader.result : undefined);
    reader.readAsText(file);
  });
}
