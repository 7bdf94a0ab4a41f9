// Programs on their way to files and back: one as a `.dice` file, and all as a ZIP file of those.

import { type UnzipFileInfo, unzipSync, zipSync } from "fflate";

import { grouped } from "../counts";
import { saveFile } from "../files";
import { fileStem, fileText, fromFile } from "./diceFile";
import type { Library, SavedProgram } from "./Library";

/** Room for the longest program, in UTF-16. */
const MOST_BYTES = 2_000_002;
/** More than a browser stores, and a stop to an archive that balloons. */
const MOST_UNPACKED = 20_000_000;
const MOST_FILES = 10_000;

/** What came of opening some files. */
export interface Arrivals {
  /** Each as the library has it. */
  programs: SavedProgram[];
  /** How many of those it had already. */
  known: number;
  /** A sentence on each file that couldn't be read, or not all of it. */
  troubles: string[];
}

export function saveProgram(saved: SavedProgram): void {
  const content = new Blob([fileText(saved)], { type: "application/octet-stream" });
  saveFile(`${fileStem(saved)}.dice`, content);
}

export function saveAll(programs: SavedProgram[]): void {
  const taken = new Set<string>();
  const files = programs.map((saved) => {
    const stem = fileStem(saved);
    let name = `${stem}.dice`;
    for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${stem} (${count}).dice`;
    taken.add(name.toLowerCase());
    return [name, new TextEncoder().encode(fileText(saved))] as const;
  });
  const archive = new Blob([zipSync(Object.fromEntries(files))], { type: "application/zip" });
  saveFile("oddsmith programs.zip", archive);
}

/** Adds the programs in these files to the `library`, but none that it has already. */
export async function openFiles(chosen: File[], library: Library): Promise<Arrivals> {
  const arrivals: Arrivals = { programs: [], known: 0, troubles: [] };
  const present = new Map(library.all().map((saved) => [fileText(saved), saved]));
  const unpacked = await Promise.all(chosen.map((file) => unpack(file, arrivals.troubles)));
  const now = Date.now();
  for (const [index, file] of unpacked.flat().entries()) {
    const read = await readProgram(file, arrivals.troubles);
    if (!read) continue;
    const known = present.get(fileText(read));
    // They keep their order in the list.
    const saved = known ?? { ...read, edited: now - index };
    if (known) arrivals.known++;
    else library.add(saved);
    arrivals.programs.push(saved);
  }
  return arrivals;
}

/** The `.dice` files in an archive, or else the file itself. */
async function unpack(file: File, troubles: string[]): Promise<File[]> {
  if (!/\.zip$/i.test(file.name)) return [file];
  let [bytes, count] = [0, 0];
  const filter = ({ name, size, originalSize }: UnzipFileInfo) =>
    // macOS adds a hidden twin of each.
    /(^|\/)[^./][^/]*\.dice$/i.test(name) &&
    (bytes += Math.max(size, originalSize)) <= MOST_UNPACKED &&
    ++count <= MOST_FILES;
  const entries = await file
    .arrayBuffer()
    .then((archive) => Object.entries(unzipSync(new Uint8Array(archive), { filter })))
    .catch(() => undefined);
  if (bytes > MOST_UNPACKED || count > MOST_FILES) {
    troubles.push(`${file.name} holds more than 20 MB, or ${grouped(MOST_FILES)} programs.`);
    return [];
  }
  if (!entries?.length) troubles.push(`${file.name} is damaged, or has no .dice file in it.`);
  return (entries ?? []).map(([path, content]) => new File([content], path.replace(/.*\//s, "")));
}

async function readProgram(file: File, troubles: string[]): Promise<SavedProgram | undefined> {
  const complain = (trouble: string) => troubles.push(`${file.name} ${trouble}`);
  const text = file.size > MOST_BYTES ? null : await readText(file);
  if (text === null) complain("is too long: a program has at most 1 MB.");
  else if (text === undefined) complain("couldn’t be read.");
  else if (text.includes("\0")) complain("isn’t plain text. Save it as UTF-8.");
  else {
    if (text.includes("\ufffd")) complain("isn’t in UTF-8, so some characters now read “\ufffd”.");
    return fromFile(file.name.replace(/\.[a-z]+$/i, ""), text);
  }
}

/** Unlike `Blob.text`, a reader heeds a byte-order mark. */
function readText(file: File): Promise<string | undefined> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(typeof reader.result === "string" ? reader.result : undefined);
    reader.readAsText(file);
  });
}
