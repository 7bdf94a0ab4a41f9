import type { Library } from "./Library";
import type { OpenProgram, Workspace } from "./Workspace";

/** Says so when storage, a link or another tab has got in the user's way. */
export function Notices({ workspace, open }: { workspace: Workspace; open: OpenProgram }) {
  const { state, notice, replaced } = open;
  const dismissal = <button onClick={() => workspace.dismissNotices()}>OK</button>;
  return (
    <div class="notices" role="alert">
      <StorageNotice library={workspace.library} />
      {state === "deleted" && (
        <div class="notice">
          <p>This program has been deleted.</p>
          <button onClick={() => workspace.keep()}>Restore</button>
        </div>
      )}
      {replaced && (
        <div class="notice">
          <p>
            Another tab has edited this program. Your version is kept, under Programs › Versions.
          </p>
          <button onClick={() => workspace.openCopy(replaced)}>Open mine as a copy</button>
          {dismissal}
        </div>
      )}
      {notice && (
        <div class="notice">
          <p>{notice}</p>
          {dismissal}
        </div>
      )}
    </div>
  );
}

export function StorageNotice({ library }: { library: Library }) {
  if (!library.isRefused) return null;
  return (
    <p class="notice">
      This browser won’t store your work, so it is kept only until this page closes. Under Programs,
      save it as files, or make room by deleting some for good.
    </p>
  );
}
