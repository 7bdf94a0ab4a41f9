import type { OpenProgram, Workspace } from "./Workspace";

/** Says so when storage, a link or another tab has got in the user's way. */
export function Notices({ workspace, open }: { workspace: Workspace; open: OpenProgram }) {
  return (
    <div role="alert">
      {workspace.library.isRefused && (
        <p class="notice">
          This browser won’t store your work, so it is kept only until this page closes. To keep it
          longer, save it as a file from Programs, or make a link with Share.
        </p>
      )}
      {open.notice && (
        <div class="notice">
          <p>{open.notice}</p>
          <button onClick={() => workspace.dismissNotice()}>OK</button>
        </div>
      )}
    </div>
  );
}
