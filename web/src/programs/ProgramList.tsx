import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { Refusal } from "../widgets/Refusal";
import { readDiceFile } from "./diceFiles";
import { newProgram, type SavedProgram } from "./Library";
import { nameOf } from "./names";
import { ProgramRow } from "./ProgramRow";
import { BLANK, type OpenProgram, type Workspace } from "./Workspace";

/** The button that brings up the saved programs, and their list. */
export function ProgramList({ workspace, open }: { workspace: Workspace; open: OpenProgram }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const [isShowing, setShowing] = useState(false);
  const [refusal, setRefusal] = useState<string>();
  // These keep their places in the list until the page closes, so that each can be brought back.
  const [deleted, setDeleted] = useState<SavedProgram[]>([]);
  const { library } = workspace;
  const rows = isShowing ? [...library.all(), ...deleted].sort((a, b) => b.edited - a.edited) : [];

  useLayoutEffect(() => {
    if (isShowing) dialog.current?.showModal();
  }, [isShowing]);

  function close() {
    setRefusal(undefined);
    dialog.current?.close();
  }

  async function openFile(input: HTMLInputElement) {
    const file = input.files?.[0];
    const read = file && (await readDiceFile(file));
    // Or choosing the same file again would be no change.
    input.value = "";
    if (typeof read === "object") {
      workspace.add(read.saved, read.doubt);
      close();
    } else {
      setRefusal(read);
    }
  }

  function remove(saved: SavedProgram) {
    setDeleted([...deleted, saved]);
    workspace.remove(saved.id);
  }

  function restore(saved: SavedProgram) {
    setDeleted(deleted.filter((other) => other !== saved));
    // Another tab may have saved it again meanwhile.
    library.put(library.get(saved.id) ? newProgram(saved.program, saved.name) : saved);
  }

  return (
    <>
      <button aria-haspopup="dialog" onClick={() => setShowing(true)}>
        Programs
      </button>
      <dialog
        ref={dialog}
        class="card programs"
        aria-label="Your programs"
        onClose={() => setShowing(false)}
      >
        <div class="toolbar">
          <h2>Your programs</h2>
          <button onClick={close}>Close</button>
        </div>
        <div class="toolbar" tabIndex={-1}>
          <a class="button primary" href={`#${BLANK}`} onClick={close}>
            New
          </a>
          <button onClick={() => picker.current?.click()}>Open a file</button>
          {!open.isSaved && <button onClick={() => workspace.keep()}>Keep this one</button>}
          <input
            ref={picker}
            type="file"
            hidden
            onChange={(event) => void openFile(event.currentTarget)}
          />
          <Refusal reason={refusal} />
        </div>
        {rows.length === 0 && <p class="vacant">Whatever you write is saved here, as you type.</p>}
        <ul>
          {rows.map((saved) => (
            <li key={saved.id} tabIndex={-1}>
              {deleted.includes(saved) ? (
                <>
                  <p role="status">Deleted “{nameOf(saved)}”.</p>
                  <button onClick={() => restore(saved)}>Undo</button>
                </>
              ) : (
                <ProgramRow
                  saved={saved}
                  isOpen={saved.id === open.id}
                  onOpen={close}
                  onRename={(name) => library.put({ ...saved, name })}
                  onDelete={() => remove(saved)}
                />
              )}
            </li>
          ))}
        </ul>
      </dialog>
    </>
  );
}
