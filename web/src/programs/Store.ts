// The browser's storage, with memory to fall back on.
// It is localStorage and not IndexedDB, as a write must be over before the page can close.

import { attempt } from "../attempt";

export class Store {
  /** What the browser has refused to store so far, by key. A removal is null. */
  readonly #unstored = new Map<string, string | null>();
  #hasAskedToPersist = false;

  /** `onChange` hears of what other tabs write. */
  constructor(onChange: () => void) {
    addEventListener("storage", onChange);
    // A page that Back brings out of the browser's cache has missed those events.
    addEventListener("pageshow", onChange);
    addEventListener("beforeunload", (event) => {
      if (!this.isRefused) return;
      event.preventDefault();
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- Chrome needs it up to 118.
      event.returnValue = true;
    });
  }

  /** Whether something would be lost if the page closed. */
  get isRefused(): boolean {
    return this.#unstored.size > 0;
  }

  /** The keys and the values of all that has this prefix. */
  entries(prefix: string): [key: string, value: string][] {
    const keys = [...(attempt(() => Object.keys(localStorage)) ?? []), ...this.#unstored.keys()];
    return [...new Set(keys)].flatMap((key) => {
      const value = key.startsWith(prefix) ? this.read(key) : null;
      return value === null ? [] : [[key, value]];
    });
  }

  read(key: string): string | null {
    const unstored = this.#unstored.get(key);
    return unstored !== undefined ? unstored : (attempt(() => localStorage.getItem(key)) ?? null);
  }

  /** Then tries again whatever was refused, as this may have made room. */
  write(key: string, value: string | null): void {
    this.#unstored.set(key, value);
    attempt(() => {
      this.#flush(key, value);
      for (const waiting of this.#unstored) this.#flush(...waiting);
    });
    // Or the browser may clear it when the disk is short. Firefox asks the user, so once is enough.
    if (!this.#hasAskedToPersist)
      void attempt(() => navigator.storage.persist().catch(() => false));
    this.#hasAskedToPersist = true;
  }

  #flush(key: string, value: string | null): void {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, value);
    this.#unstored.delete(key);
  }
}
