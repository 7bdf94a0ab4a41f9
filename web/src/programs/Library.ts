// The saved programs, and the earlier versions of each. Whatever is replaced or deleted becomes one.
// Each has a key of its own, so that tabs don't overwrite each other's.

import { attempt } from "../attempt";
import { type Bound, IN_ALL, OF_ONE_PROGRAM, surplus } from "./bounds";
import {
  isSameWork,
  loss,
  plainProgram,
  type Program,
  programFields,
  programFrom,
} from "./program";
import { Store } from "./Store";

const PROGRAM = "oddsmith.program.v1.";
const VERSION = "oddsmith.version.v1.";
/** The first release kept one program, here. It is left in place. */
const DRAFT = "oddsmith.draft.v1";
const ADOPTED_DRAFT = "oddsmith.draft.v1.adopted";

const NOTHING = plainProgram("");

export interface SavedProgram {
  id: string;
  /** Blank unless the user has named it. */
  name: string;
  /** In milliseconds since 1970. No two versions of a program have the same. */
  edited: number;
  program: Program;
}

export function newProgram(program: Program, name = ""): SavedProgram {
  const random = crypto.getRandomValues(new Uint32Array(2));
  const id = Array.from(random, (number) => number.toString(36)).join("");
  return { id, name, edited: Date.now(), program };
}

export class Library {
  readonly #store: Store;
  readonly #onChange: () => void;

  /** `onChange` hears of changes from this tab and from others. */
  constructor(onChange: () => void) {
    [this.#store, this.#onChange] = [new Store(onChange), onChange];
    this.#adoptDraft();
  }

  get isRefused(): boolean {
    return this.#store.isRefused;
  }

  get(id: string): SavedProgram | undefined {
    return decode(PROGRAM + id, this.#store.read(PROGRAM + id) ?? "");
  }

  /** The latest edited first, as in all these lists. */
  all(): SavedProgram[] {
    return decodeAll(this.#store.entries(PROGRAM));
  }

  earlierVersions(id: string): SavedProgram[] {
    return decodeAll(this.#store.entries(versionsOf(id)));
  }

  /** The last version of each program that has been deleted. */
  deleted(): SavedProgram[] {
    const seen = new Set(this.all().map(({ id }) => id));
    const orphans = this.#store.entries(VERSION).filter(([key]) => !seen.has(idIn(key)));
    return decodeAll(orphans).filter(({ id }) => !seen.has(id) && seen.add(id));
  }

  /** Saves a program that is new or was deleted. */
  add(saved: SavedProgram): void {
    if (!this.get(saved.id)) this.#put(saved);
  }

  rename(id: string, name: string): void {
    const saved = this.get(id);
    if (saved) this.#put({ ...saved, name });
  }

  /** Saves a change. The version before it is kept, unless that `isPassing` in mid-typing. */
  revise(saved: SavedProgram, program: Program, isPassing = false): void {
    const before = this.get(saved.id) ?? saved;
    if (isSameWork(before.program, program)) {
      this.#put({ ...before, program });
      return;
    }
    if (!isPassing) this.keep(before);
    this.#put({ ...before, program, edited: Math.max(Date.now(), before.edited + 1) });
    if (!isPassing) this.#thin(saved.id);
  }

  /** Puts a version among the earlier ones, unless nothing was typed in it. */
  keep(version: SavedProgram): void {
    if (loss(version.program, NOTHING) > 0) this.#store.write(keyOf(version), encode(version));
  }

  remove(id: string): void {
    const saved = this.get(id);
    // First, as storage may have no room for both.
    this.#store.write(PROGRAM + id, null);
    if (saved) this.keep(saved);
    this.#thin(id);
    this.#onChange();
  }

  /** Gives up the earlier versions of a program, which are all there is of a deleted one. */
  forget(id: string): void {
    for (const [key] of this.#store.entries(versionsOf(id))) this.#store.write(key, null);
    this.#onChange();
  }

  #put(saved: SavedProgram): void {
    this.#store.write(PROGRAM + saved.id, encode(saved));
    this.#onChange();
  }

  #thin(id: string): void {
    this.#holdTo(OF_ONE_PROGRAM, versionsOf(id));
    this.#holdTo(IN_ALL, VERSION);
  }

  #holdTo({ room, sizeOf }: Bound, prefix: string): void {
    const entries = this.#store.entries(prefix);
    const sizes = new Map(entries.map((entry) => [entry[0], sizeOf(...entry)]));
    if ([...sizes.values()].reduce((sum, size) => sum + size, 0) <= room) return;
    const successors = new Map(this.all().map(({ id, program }) => [id, program]));
    const versions = decodeAll(entries).map((version) => {
      const [key, next] = [keyOf(version), successors.get(version.id) ?? NOTHING];
      successors.set(version.id, version.program);
      return { key, size: sizes.get(key) ?? 0, loss: loss(version.program, next) };
    });
    for (const { key } of surplus(versions, room)) this.#store.write(key, null);
  }

  #adoptDraft(): void {
    const draft = this.#store.read(DRAFT);
    if (draft === null || draft === this.#store.read(ADOPTED_DRAFT)) return;
    const saved = attempt(() => newProgram(programFrom(JSON.parse(draft))));
    if (saved) this.#store.write(PROGRAM + saved.id, encode(saved));
    if (!this.isRefused) this.#store.write(ADOPTED_DRAFT, draft);
  }
}

function versionsOf(id: string): string {
  return `${VERSION}${id}.`;
}

function keyOf({ id, edited }: SavedProgram): string {
  return `${versionsOf(id)}${edited}`;
}

/** That of a program's key, or of a version's. */
function idIn(key: string): string {
  return key.split(".")[3] ?? "";
}

function encode({ name, edited, program }: SavedProgram): string {
  return JSON.stringify({ name, edited, ...programFields(program) });
}

function decode(key: string, value: string): SavedProgram | undefined {
  return attempt(() => {
    const fields = JSON.parse(value) as Record<string, unknown>;
    const name = typeof fields.name === "string" ? fields.name : "";
    return {
      id: idIn(key),
      name,
      edited: Number(fields.edited) || 0,
      program: programFrom(fields),
    };
  });
}

function decodeAll(entries: [string, string][]): SavedProgram[] {
  const all = entries.flatMap((entry) => decode(...entry) ?? []);
  return all.sort((one, other) => other.edited - one.edited);
}
