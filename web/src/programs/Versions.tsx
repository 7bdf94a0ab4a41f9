import { counted, moment } from "../counts";
import { difference } from "../difference";
import type { SavedProgram } from "./Library";
import { isSameWork, NOTATIONS, type Program } from "./program";
import type { Workspace } from "./Workspace";

/** How many characters are shown of what a version lost, and on either side of that. */
const [LOST, AROUND] = [240, 60];

interface Props {
  workspace: Workspace;
  current: SavedProgram;
  onOpen: () => void;
}

/** The earlier versions of a program, to bring back. */
export function Versions({ workspace, current, onOpen }: Props) {
  const versions = workspace.library
    .earlierVersions(current.id)
    .filter(({ program }) => !isSameWork(program, current.program));
  if (versions.length === 0) {
    return <p class="vacant">Whatever you change or delete in it will be kept here.</p>;
  }

  const opening = (open: () => void) => () => {
    open();
    onOpen();
  };
  return (
    <>
      <p class="note caption">
        What is marked was changed next. Restoring a version keeps the current one here.
      </p>
      <ul class="versions">
        {versions.map((version, index) => (
          <li key={version.edited}>
            <p class="note">{particulars(version)}</p>
            <button onClick={opening(() => workspace.restore(version))}>Restore</button>
            <button onClick={opening(() => workspace.openCopy({ ...version, name: current.name }))}>
              Open a copy
            </button>
            <Excerpt program={version.program} next={(versions[index - 1] ?? current).program} />
          </li>
        ))}
      </ul>
    </>
  );
}

function particulars({ edited, program: { text, notation, set, title } }: SavedProgram): string {
  const tabletop = notation === "oddsmith" ? "" : NOTATIONS[notation];
  const all = [moment(edited), counted(text.length, "character"), tabletop, title, set];
  return all.filter(Boolean).join(" · ");
}

/** The part of a version in which the next one differs. */
function Excerpt({ program: { text }, next }: { program: Program; next: Program }) {
  const { from, to } = difference(text, next.text);
  const [start, cut] = [Math.max(0, from - AROUND), Math.min(to, from + LOST)];
  const end = cut < to ? cut : to + AROUND;
  return (
    <pre>
      {start > 0 && "…"}
      {text.slice(start, from)}
      <mark>{text.slice(from, cut)}</mark>
      {text.slice(cut, end)}
      {end < text.length && "…"}
    </pre>
  );
}
