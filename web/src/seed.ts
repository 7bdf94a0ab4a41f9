/** A fresh seed, short enough to read out to a friend. */
export function randomSeed(): string {
  return crypto.getRandomValues(new Uint32Array(1)).join("");
}
