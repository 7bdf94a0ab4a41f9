import { execFileSync } from "node:child_process";
import { join } from "node:path";

const BUILDS = process.env.CARGO_TARGET_DIR ?? join(import.meta.dirname, "../../target");
export const BINARY = join(BUILDS, "release", "oddsmith");

/** What the command line prints, given these arguments and these lines of input. */
export function terminal(words: string[], lines: string[] = []): string {
  const input = lines.map((line) => `${line}\n`).join("");
  return execFileSync(BINARY, words, { input, encoding: "utf8", stdio: "pipe" });
}

/** What it prints, without bars and the spaces that line up its tables. */
export function terminalTable(words: string[]): string {
  return terminal(words)
    .replace(/[ █-▏]+/g, " ")
    .replace(/^ | $/gm, "");
}
