// Which program a tab has open, and where its changes go. The address always leads to it.

import { redirect } from "../route";
import { WELCOME } from "./examples";
import { Library, newProgram, type SavedProgram } from "./Library";
import { readLink, writeLink } from "./link";
import { nameOf } from "./names";
import { changed, isSameWork, loss, plainProgram, type Program } from "./program";

/** The fragments that lead to the latest program, to a blank one, and with an id to a saved one. */
export const [LATEST, BLANK, SAVED] = ["odds", "new", "program="];

/** Typing is one version until it rests so many milliseconds, or takes out more than a word. */
const REST = 1000;
const WORD = 10;

const MISSING =
  "That program isn’t among those saved in this browser. To pass one on, send the link from Share.";

export interface OpenProgram extends SavedProgram {
  /** A link, an example or a blank page is unsaved until it is edited. */
  state: "saved" | "unsaved" | "deleted";
  /** Why this is open, and not what was asked for; or a doubt about it. */
  notice?: string;
  /** What was here before another tab edited it. */
  replaced?: SavedProgram;
}

export class Workspace {
  readonly library = new Library(() => this.#follow());
  readonly #onChange: (open: OpenProgram) => void;
  #fragment: string | undefined;
  #open: OpenProgram | undefined;
  /** When this tab last edited the open program, if it has since opening it. */
  #typed: number | undefined;

  constructor(onChange: (open: OpenProgram) => void) {
    this.#onChange = onChange;
  }

  /** Opens what a fragment of the address leads to. */
  visit(fragment: string): void {
    if (fragment === this.#fragment) return;
    this.#fragment = fragment;
    if (fragment === LATEST) this.#openLatest();
    else if (fragment === BLANK) this.#show(unsaved(plainProgram("")));
    else if (fragment.startsWith(SAVED)) this.#openSaved(fragment.slice(SAVED.length));
    else void this.#openLink(fragment);
  }

  change(part: Partial<Program>): void {
    // Another tab's edit may not have been heard of yet.
    this.#follow();
    if (!this.#open) return;
    const [open, program] = [this.#open, changed(this.#open.program, part)];
    if (!isSameWork(program, open.program)) {
      this.#edit(open, program);
    } else if (open.state === "saved") {
      this.library.revise(open, program);
    } else {
      this.#update({ ...open, program });
      void this.#moveToLink(program);
    }
  }

  /** Saves the open program as it stands. */
  keep(): void {
    if (!this.#open) return;
    this.library.add(this.#open);
    this.#moveTo(SAVED + this.#open.id);
  }

  /** Saves a program if it isn't, and opens it. */
  open(saved: SavedProgram, notice?: string): void {
    this.library.add(saved);
    location.hash = this.#fragment = SAVED + saved.id;
    this.#show({ ...saved, state: "saved", notice });
  }

  openCopy(saved: SavedProgram): void {
    this.open(newProgram(saved.program, `${nameOf(saved)} (copy)`));
  }

  /** Makes an earlier version the current one, and opens it. */
  restore(version: SavedProgram): void {
    this.library.revise(version, version.program);
    this.open(this.library.get(version.id) ?? version);
  }

  remove(id: string): void {
    this.library.remove(id);
    if (id === this.#open?.id) this.#openLatest();
  }

  dismissNotices(): void {
    if (this.#open) this.#update({ ...this.#open, notice: undefined, replaced: undefined });
  }

  #edit(open: OpenProgram, program: Program): void {
    const isTyping = open.edited === this.#typed && Date.now() - open.edited < REST;
    this.#open = { ...open, program, notice: undefined, replaced: undefined };
    this.library.revise(open, program, isTyping && loss(open.program, program) <= WORD);
    this.#typed = this.#open.edited;
    this.#moveTo(SAVED + open.id);
  }

  /** Takes up whatever the library now holds for the open program. */
  #follow(): void {
    if (!this.#open) return;
    const [open, stored] = [this.#open, this.library.get(this.#open.id)];
    if (!stored) {
      this.#update({ ...open, state: open.state === "saved" ? "deleted" : open.state });
      return;
    }
    const isReplaced = !open.replaced && !isSameWork(stored.program, open.program);
    // The other tab has kept it too, unless that wrote before it had heard of this version.
    if (isReplaced) this.library.keep(open);
    this.#update({ ...open, ...stored, state: "saved", ...(isReplaced && { replaced: open }) });
  }

  #openSaved(id: string): void {
    const saved = this.library.get(id);
    const last = saved ?? this.library.earlierVersions(id)[0];
    if (last) this.#show({ ...last, state: saved ? "saved" : "deleted" });
    else this.#openLatest(MISSING);
  }

  async #openLink(fragment: string): Promise<void> {
    const found = await readLink(fragment);
    if (fragment !== this.#fragment) return;
    // One that leads nowhere stays in the address, for the user to look at.
    this.#show(typeof found === "string" ? { ...this.#latest(), notice: found } : unsaved(found));
  }

  #openLatest(notice?: string): void {
    const latest = this.#latest();
    this.#show({ ...latest, notice });
    this.#moveTo(latest.state === "saved" ? SAVED + latest.id : LATEST);
  }

  #latest(): OpenProgram {
    const [saved] = this.library.all();
    return saved ? { ...saved, state: "saved" } : unsaved(plainProgram(WELCOME));
  }

  /** Only its address remembers the settings of what isn't saved. */
  async #moveToLink(program: Program): Promise<void> {
    const [address, link] = [location.hash, await writeLink(program)];
    if (program === this.#open?.program && address === location.hash) this.#moveTo(link);
  }

  #moveTo(fragment: string): void {
    if (fragment !== this.#fragment) redirect((this.#fragment = fragment));
  }

  #show(open: OpenProgram): void {
    this.#typed = undefined;
    this.#update(open);
  }

  #update(open: OpenProgram): void {
    this.#onChange((this.#open = open));
  }
}

function unsaved(program: Program): OpenProgram {
  return { ...newProgram(program), state: "unsaved" };
}
