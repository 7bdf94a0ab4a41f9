import { useLayoutEffect, useState } from "preact/hooks";

import { type OpenProgram, Workspace } from "../programs/Workspace";
import type { Route } from "../route";
import { Workbench } from "./Workbench";

export function OddsTab({ route }: { route: Route }) {
  const [open, setOpen] = useState<OpenProgram>();
  const [workspace] = useState(() => new Workspace(setOpen));
  useLayoutEffect(() => workspace.visit(route.fragment), [workspace, route]);

  return open && <Workbench workspace={workspace} open={open} />;
}
