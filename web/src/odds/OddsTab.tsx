import { useLayoutEffect, useState } from "preact/hooks";

import { Notices } from "../programs/Notices";
import { type OpenProgram, Workspace } from "../programs/Workspace";
import type { Route } from "../route";
import { Workbench } from "./Workbench";

export function OddsTab({ route }: { route: Route }) {
  const [open, setOpen] = useState<OpenProgram>();
  const [workspace] = useState(() => new Workspace(setOpen));
  useLayoutEffect(() => void workspace.visit(route.fragment), [workspace, route]);

  if (!open) return null;
  return (
    <>
      <Notices workspace={workspace} open={open} />
      <Workbench workspace={workspace} open={open} />
    </>
  );
}
