import { useState } from "preact/hooks";

import { moment } from "../counts";
import { useFocus } from "../widgets/useFocus";
import type { Library, SavedProgram } from "./Library";
import { nameOf } from "./names";
import { saveProgram } from "./transfer";
import { SAVED } from "./Workspace";

/** How many characters of its text stand under a program's name. */
const PREVIEW = 120;

interface Props {
  saved: SavedProgram;
  isOpen: boolean;
  onOpen: () => void;
  onRename: (name: string) => void;
  onVersions: () => void;
  onDelete: () => void;
}

export function ProgramRow({ saved, isOpen, onOpen, onRename, onVersions, onDelete }: Props) {
  const [isNaming, setNaming] = useState(false);
  if (isNaming)
    return <NameForm saved={saved} onRename={onRename} onDone={() => setNaming(false)} />;
  return (
    <>
      <a href={`#${SAVED}${saved.id}`} aria-current={isOpen || undefined} onClick={onOpen}>
        <Description saved={saved} />
      </a>
      <button onClick={() => setNaming(true)}>Rename</button>
      <button onClick={onVersions}>Versions</button>
      <button onClick={() => saveProgram(saved)}>Save file</button>
      <button onClick={onDelete}>Delete</button>
    </>
  );
}

export function DeletedRow({ library, saved }: { library: Library; saved: SavedProgram }) {
  function forget() {
    const question = `Delete “${nameOf(saved)}” and all its versions? This can’t be undone.`;
    if (confirm(question)) library.forget(saved.id);
  }

  return (
    <li>
      <p>
        <Description saved={saved} />
      </p>
      <button onClick={() => library.add(saved)}>Restore</button>
      <button onClick={forget}>Delete for good</button>
    </li>
  );
}

function Description({ saved }: { saved: SavedProgram }) {
  return (
    <>
      <strong>{nameOf(saved)}</strong>
      <span class="note">
        {moment(saved.edited)} · <code>{saved.program.text.slice(0, PREVIEW)}</code>
      </span>
    </>
  );
}

/** Each key is saved at once, as in the editor, so Escape has to put the old name back. */
function NameForm(props: Pick<Props, "saved" | "onRename"> & { onDone: () => void }) {
  const { saved, onRename, onDone } = props;
  const input = useFocus<HTMLInputElement>();
  const [before] = useState(saved.name);
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onDone();
      }}
      onKeyDown={(event) => {
        if (event.key !== "Escape" || event.isComposing) return;
        event.preventDefault();
        onRename(before);
        onDone();
      }}
    >
      <input
        ref={input}
        type="text"
        aria-label="Name"
        placeholder={nameOf(saved)}
        value={saved.name}
        onInput={(event) => onRename(event.currentTarget.value)}
      />
      <button class="primary">Done</button>
    </form>
  );
}
