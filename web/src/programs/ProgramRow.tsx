import { useState } from "preact/hooks";

import { useFocus } from "../widgets/useFocus";
import { saveDiceFile } from "./diceFiles";
import type { SavedProgram } from "./Library";
import { nameOf } from "./names";
import { SAVED } from "./Workspace";

/** How many characters of its text stand under a program's name. */
const PREVIEW = 120;

interface Props {
  saved: SavedProgram;
  isOpen: boolean;
  onOpen: () => void;
  onRename: (name: string) => void;
  onDelete: () => void;
}

export function ProgramRow({ saved, isOpen, onOpen, onRename, onDelete }: Props) {
  const [isNaming, setNaming] = useState(false);
  if (isNaming)
    return <NameForm saved={saved} onRename={onRename} onDone={() => setNaming(false)} />;

  const edited = new Date(saved.edited);
  return (
    <>
      <a href={`#${SAVED}${saved.id}`} aria-current={isOpen || undefined} onClick={onOpen}>
        <strong>{nameOf(saved)}</strong>
        <span class="note">
          {edited.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })} ·{" "}
          <code>{saved.program.text.slice(0, PREVIEW)}</code>
        </span>
      </a>
      <button onClick={() => setNaming(true)}>Rename</button>
      <button onClick={() => saveDiceFile(saved)}>Save file</button>
      <button onClick={onDelete}>Delete</button>
    </>
  );
}

function NameForm(props: Pick<Props, "saved" | "onRename"> & { onDone: () => void }) {
  const { saved, onRename, onDone } = props;
  const input = useFocus<HTMLInputElement>();
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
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
