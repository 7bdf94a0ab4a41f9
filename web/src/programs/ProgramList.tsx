import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { FileButtons } from "./FileButtons";
import { nameOf } from "./names";
import { StorageNotice } from "./Notices";
import { DeletedRow, ProgramRow } from "./ProgramRow";
import { Versions } from "./Versions";
import { BLANK, type OpenProgram, type Workspace } from "./Workspace";

interface Props {
  workspace: Workspace;
  open: OpenProgram;
}

/** The button that brings up the saved programs, and their list. */
export function ProgramList(props: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  // A count and not a flag, as a dialog tells of its closing only later.
  const [opening, setOpening] = useState(0);

  useLayoutEffect(() => {
    if (opening > 0) dialog.current?.showModal();
  }, [opening]);

  return (
    <>
      <button aria-haspopup="dialog" onClick={() => setOpening(opening + 1)}>
        Programs
      </button>
      <dialog
        ref={dialog}
        class="card programs"
        aria-label="Your programs"
        tabIndex={-1}
        onClose={({ currentTarget }) => currentTarget.open || setOpening(0)}
      >
        {opening > 0 && <Contents key={opening} {...props} close={() => dialog.current?.close()} />}
      </dialog>
    </>
  );
}

function Contents({ workspace, open, close }: Props & { close: () => void }) {
  const { library } = workspace;
  // These keep their places until the list closes, so that no row moves under the pointer.
  const [justDeleted, setJustDeleted] = useState<string[]>([]);
  const [versionsOf, setVersionsOf] = useState<string>();
  const [programs, deleted] = [library.all(), library.deleted()];
  const rows = [...programs, ...deleted.filter(({ id }) => justDeleted.includes(id))];
  const bin = deleted.filter(({ id }) => !justDeleted.includes(id));
  const chosen = programs.find(({ id }) => id === versionsOf);

  function remove(id: string) {
    setJustDeleted([...justDeleted, id]);
    workspace.remove(id);
  }

  return (
    <>
      <div class="toolbar">
        <h2>{chosen ? `Versions of “${nameOf(chosen)}”` : "Your programs"}</h2>
        {chosen && <button onClick={() => setVersionsOf(undefined)}>All programs</button>}
        <button onClick={close}>Close</button>
      </div>
      <StorageNotice library={library} />
      {chosen ? (
        <Versions workspace={workspace} current={chosen} onOpen={close} />
      ) : (
        <>
          <div class="toolbar" tabIndex={-1}>
            <a class="button primary" href={`#${BLANK}`} onClick={close}>
              New
            </a>
            {open.state === "unsaved" && (
              <button onClick={() => workspace.keep()}>Keep this one</button>
            )}
            <FileButtons workspace={workspace} programs={programs} onOpen={close} />
          </div>
          {rows.length === 0 && (
            <p class="vacant">Whatever you write is saved here, as you type.</p>
          )}
          <ul>
            {rows
              .sort((one, other) => other.edited - one.edited)
              .map((saved) => (
                <li key={saved.id} tabIndex={-1}>
                  {deleted.includes(saved) ? (
                    <>
                      <p role="status">Deleted “{nameOf(saved)}”.</p>
                      <button onClick={() => library.add(saved)}>Undo</button>
                    </>
                  ) : (
                    <ProgramRow
                      saved={saved}
                      isOpen={saved.id === open.id}
                      onOpen={close}
                      onRename={(name) => library.rename(saved.id, name)}
                      onVersions={() => setVersionsOf(saved.id)}
                      onDelete={() => remove(saved.id)}
                    />
                  )}
                </li>
              ))}
          </ul>
          {bin.length > 0 && (
            <details>
              <summary>Deleted programs</summary>
              <ul>
                {bin.map((saved) => (
                  <DeletedRow key={saved.id} library={library} saved={saved} />
                ))}
              </ul>
            </details>
          )}
        </>
      )}
    </>
  );
}
