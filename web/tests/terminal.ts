import { execFileSync } from "node:child_process";
import { join } from "node:path";

const BUILDS = process.env.CARGO_TARGET_DIR ?? join(import.meta.dirname, "../../target");

/** What the command line prints, given these arguments and these lines of input. */
export function terminal(words: string[], lines: string[] = [], profile = "debug"): string {
  return execFileSync(join(BUILDS, profile, "oddsmith"), words, {
    input: lines.map((line) => `${line}\n`).join(""),
    encoding: "utf8",
    maxBuffer: Infinity,
    stdio: "pipe",
  });
}
