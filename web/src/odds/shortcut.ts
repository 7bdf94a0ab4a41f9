import type { Nature } from "../../wasm/oddsmith_web";
import type { Settings } from "../programs/program";

interface Shortcut {
  label: string;
  settings: Partial<Settings>;
}

/** How to get an answer sooner. A game is solved to be simulated, so only a search helps there. */
export function shortcut(
  { view, method, compare, search }: Settings,
  nature?: Nature,
): Shortcut | undefined {
  const simulated = { method: "simulated", compare: false } as const;
  const isExact = method !== "simulated" || compare;
  if (view === "roll" || nature === "secret") return undefined;
  if (nature !== "open")
    return isExact && view !== "play"
      ? { label: "Simulate instead", settings: simulated }
      : undefined;
  if (search > 0 && (view === "play" || !isExact)) return undefined;
  const settings = { search: 1000, ...(view !== "play" && { ...simulated, rolls: 100 }) };
  return { label: "Search instead", settings };
}
