import { loadDraft } from "./draft";
import type { Sheet } from "./sheet";
import type { Desk } from "./useDesk";

const GUESTS = { link: "This program came from a link.", example: "This is an example." };

interface Props {
  desk: Desk;
  onOpenAsDraft: (sheet: Sheet) => void;
}

/** Says so when what is open isn't the draft, or when a link or the draft has let the user down. */
export function DeskNotice({ desk: { sheet, source, complaint }, onOpenAsDraft }: Props) {
  if (complaint) {
    return (
      <p class="notice warning" role="alert">
        {complaint}
      </p>
    );
  }
  if (source === "draft") return null;
  return (
    <div class="notice">
      <p>{GUESTS[source]} Edit it freely: your own draft is untouched.</p>
      <button onClick={() => onOpenAsDraft(loadDraft())}>Back to my draft</button>
      <button onClick={() => onOpenAsDraft(sheet)}>Replace my draft</button>
    </div>
  );
}
