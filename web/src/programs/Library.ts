// The saved programs, each under a key of its own so that tabs don't overwrite each other's.
// They are in localStorage and not IndexedDB, as a write must be over before the page can close.

import { attempt } from "../attempt";
import { type Program, programFields, programFrom } from "./program";

const PREFIX = "oddsmith.program.v1.";
/** The first release kept one program, here. It is left in place. */
const DRAFT = "oddsmith.draft.v1";
const ADOPTED_DRAFT = "oddsmith.draft.v1.adopted";

export interface SavedProgram {
  id: string;
  /** Blank unless the user has named it. */
  name: string;
  /** In milliseconds since 1970. */
  edited: number;
  program: Program;
}

export function newProgram(program: Program, name = ""): SavedProgram {
  const random = crypto.getRandomValues(new Uint32Array(2));
  const id = Array.from(random, (number) => number.toString(36)).join("");
  return { id, name, edited: Date.now(), program };
}

export class Library {
  /** What the browser has refused to store so far, by key. A removal is null. */
  readonly #unstored = new Map<string, string | null>();
  readonly #onChange: () => void;

  /** `onChange` hears of changes from this tab and from others. */
  constructor(onChange: () => void) {
    this.#onChange = onChange;
    this.#adoptDraft();
    addEventListener("storage", onChange);
    // A page that Back brings out of the browser's cache has missed those events.
    addEventListener("pageshow", onChange);
    addEventListener("beforeunload", (event) => {
      if (this.isRefused) event.preventDefault();
    });
  }

  /** Whether something would be lost if the page closed. */
  get isRefused(): boolean {
    return this.#unstored.size > 0;
  }

  /** The latest edited first. */
  all(): SavedProgram[] {
    const keys = new Set([
      ...(attempt(() => Object.keys(localStorage)) ?? []),
      ...this.#unstored.keys(),
    ]);
    return [...keys]
      .filter((key) => key.startsWith(PREFIX))
      .flatMap((key) => this.get(key.slice(PREFIX.length)) ?? [])
      .sort((one, other) => other.edited - one.edited);
  }

  get(id: string): SavedProgram | undefined {
    return attempt(() => {
      const fields = JSON.parse(this.#read(PREFIX + id) ?? "") as Record<string, unknown>;
      const name = typeof fields.name === "string" ? fields.name : "";
      return { id, name, edited: Number(fields.edited) || 0, program: programFrom(fields) };
    });
  }

  put(saved: SavedProgram): void {
    this.#store(saved);
    this.#onChange();
  }

  remove(id: string): void {
    this.#write(PREFIX + id, null);
    this.#onChange();
  }

  #adoptDraft(): void {
    const draft = this.#read(DRAFT);
    if (draft === null || draft === this.#read(ADOPTED_DRAFT)) return;
    const program = attempt(() => programFrom(JSON.parse(draft)));
    if (program) this.#store(newProgram(program));
    if (!this.isRefused) this.#write(ADOPTED_DRAFT, draft);
  }

  #store({ id, name, edited, program }: SavedProgram): void {
    this.#write(PREFIX + id, JSON.stringify({ name, edited, ...programFields(program) }));
  }

  #read(key: string): string | null {
    const unstored = this.#unstored.get(key);
    return unstored !== undefined ? unstored : (attempt(() => localStorage.getItem(key)) ?? null);
  }

  /** Tries again whatever was refused, too. This write goes first, as it may make room. */
  #write(key: string, value: string | null): void {
    this.#unstored.set(key, value);
    for (const [waiting, text] of new Map([[key, value], ...this.#unstored])) {
      attempt(() => {
        if (text === null) localStorage.removeItem(waiting);
        else localStorage.setItem(waiting, text);
        this.#unstored.delete(waiting);
      });
    }
  }
}
