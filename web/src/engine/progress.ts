import type { Report } from "./protocol";

/** Called from Rust, in the middle of long work. */
export function reportProgress(share: number): void {
  postMessage({ kind: "progress", share } satisfies Report);
}
