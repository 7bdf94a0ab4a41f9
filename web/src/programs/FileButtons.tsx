import { useRef, useState } from "preact/hooks";

import { counted } from "../counts";
import { Refusal } from "../widgets/Refusal";
import type { SavedProgram } from "./Library";
import { type Arrivals, openFiles, saveAll } from "./transfer";
import type { Workspace } from "./Workspace";

interface Props {
  workspace: Workspace;
  programs: SavedProgram[];
  onOpen: () => void;
}

/** One program that comes in is opened. Several join the list. */
export function FileButtons({ workspace, programs, onOpen }: Props) {
  const picker = useRef<HTMLInputElement>(null);
  const [arrivals, setArrivals] = useState<Arrivals>();

  async function open(input: HTMLInputElement): Promise<void> {
    const files = [...(input.files ?? [])];
    const arrivals = await openFiles(files, workspace.library);
    // Or choosing the same file again would be no change.
    input.value = "";
    const [only, another] = arrivals.programs;
    if (only && !another && files.length === 1) {
      workspace.open(only, arrivals.troubles.join(" "));
      onOpen();
    } else {
      setArrivals(arrivals);
    }
  }

  return (
    <>
      <button onClick={() => picker.current?.click()}>Open files</button>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={(event) => void open(event.currentTarget)}
      />
      {programs.length > 0 && <button onClick={() => saveAll(programs)}>Save all</button>}
      <p role="status">{arrivals && summary(arrivals)}</p>
      <Refusal reason={arrivals?.troubles.join(" ")} />
    </>
  );
}

function summary({ programs, known }: Arrivals): string | undefined {
  if (programs.length === 0) return undefined;
  const added = `Added ${counted(programs.length - known, "program")}.`;
  return known > 0 ? `${added} You already had ${counted(known, "other")}.` : added;
}
