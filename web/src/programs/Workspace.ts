// Which program a tab has open, and where its changes go.
//
// No tab writes over work that is another's. One that edits a program which has been edited
// elsewhere since it was opened goes on in a copy, and one whose own edit is replaced keeps a copy.

import { redirect } from "../route";
import { WELCOME } from "./examples";
import { Library, newProgram, type SavedProgram } from "./Library";
import { readLink } from "./link";
import { nameOf } from "./names";
import { isSameWork, plainProgram, type Program } from "./program";

/** The fragments that lead to the latest program, to a blank one, and with an id to a saved one. */
export const [LATEST, BLANK, SAVED] = ["odds", "new", "program="];

const MISSING =
  "That program isn’t among those saved in this browser. To pass one on, send the link from Share.";

export interface OpenProgram extends SavedProgram {
  /** A link, an example or a blank page is not, until it is edited. */
  isSaved: boolean;
  notice?: string;
}

export class Workspace {
  readonly library = new Library(() => this.#follow());
  readonly #onChange: (open: OpenProgram) => void;
  #fragment: string | undefined;
  #open: OpenProgram | undefined;
  /** The version that this tab opened, or that it wrote last. */
  #known: Program | undefined;
  #hasEdited = false;

  constructor(onChange: (open: OpenProgram) => void) {
    this.#onChange = onChange;
  }

  /** Opens what a fragment of the address leads to. */
  async visit(fragment: string): Promise<void> {
    if (fragment === this.#fragment) return;
    this.#fragment = fragment;
    const found = await this.#find(fragment);
    if (fragment !== this.#fragment) return;
    if (typeof found === "object") this.#show(found);
    else this.#openLatest(found);
  }

  change(part: Partial<Program>): void {
    if (!this.#open) return;
    const stored = this.library.get(this.#open.id);
    const program = { ...this.#open.program, ...part };
    if (!isSameWork(program, this.#open.program)) this.#edit(this.#open, program, stored);
    else if (stored) this.library.put({ ...stored, program: { ...stored.program, ...part } });
    else this.#update({ ...this.#open, program });
  }

  /** Saves the open program as it stands. */
  keep(): void {
    if (this.#open) this.#edit(this.#open, this.#open.program, this.library.get(this.#open.id));
  }

  /** Saves a program, and opens it. */
  add(saved: SavedProgram, notice?: string): void {
    this.library.put(saved);
    location.hash = this.#fragment = SAVED + saved.id;
    this.#show({ ...saved, isSaved: true, notice });
  }

  remove(id: string): void {
    this.library.remove(id);
    if (id === this.#open?.id) this.#openLatest();
  }

  dismissNotice(): void {
    if (this.#open) this.#update({ ...this.#open, notice: undefined });
  }

  /** A program, or a sentence on why there is none. Neither stands for the latest. */
  async #find(fragment: string): Promise<OpenProgram | string | undefined> {
    if (fragment === LATEST) return undefined;
    if (fragment === BLANK) return unsaved(plainProgram(""));
    if (fragment.startsWith(SAVED)) {
      const saved = this.library.get(fragment.slice(SAVED.length));
      return saved ? { ...saved, isSaved: true } : MISSING;
    }
    const found = await readLink(fragment);
    return typeof found === "string" ? found : unsaved(found);
  }

  #edit(open: OpenProgram, program: Program, stored?: SavedProgram): void {
    const isContested = stored && this.#known && !isSameWork(stored.program, this.#known);
    const notice = "Another tab has edited this program too, so you are now working on a copy.";
    const target = isContested
      ? { ...copyOf({ ...open, program }), notice }
      : { ...open, program, edited: Date.now() };
    [this.#open, this.#known, this.#hasEdited] = [{ ...target, isSaved: true }, program, true];
    this.library.put(target);
    this.#moveTo(SAVED + target.id);
  }

  /** Takes up whatever the library now holds for the open program. */
  #follow(): void {
    if (!this.#open) return;
    const [open, stored] = [this.#open, this.library.get(this.#open.id)];
    this.#update({ ...open, ...stored, isSaved: stored !== undefined });
    if (!stored || !this.#hasEdited || isSameWork(stored.program, open.program)) return;
    const copy = { ...copyOf(open), edited: open.edited };
    const notice = `Another tab has edited this program. Your version is kept as “${copy.name}”.`;
    [this.#open, this.#hasEdited] = [{ ...stored, isSaved: true, notice }, false];
    this.library.put(copy);
  }

  #openLatest(notice?: string): void {
    const [saved] = this.library.all();
    this.#show({
      ...(saved ? { ...saved, isSaved: true } : unsaved(plainProgram(WELCOME))),
      notice,
    });
    // An address that led nowhere stays, for the user to look at.
    if (!notice) this.#moveTo(saved ? SAVED + saved.id : LATEST);
  }

  #moveTo(fragment: string): void {
    if (fragment !== this.#fragment) redirect((this.#fragment = fragment));
  }

  #show(open: OpenProgram): void {
    [this.#known, this.#hasEdited] = [open.program, false];
    this.#update(open);
  }

  #update(open: OpenProgram): void {
    this.#onChange((this.#open = open));
  }
}

function unsaved(program: Program): OpenProgram {
  return { ...newProgram(program), isSaved: false };
}

function copyOf(saved: SavedProgram): SavedProgram {
  return newProgram(saved.program, `${nameOf(saved)} (copy)`);
}
