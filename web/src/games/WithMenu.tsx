import type { ComponentChild } from "preact";
import { useEffect, useState } from "preact/hooks";

import type { Ending, Engine } from "../engine/Engine";
import { useEngine } from "../engine/useEngine";

interface Props<Content> {
  ask: (engine: Engine) => Promise<Ending<Content>>;
  children: (engine: Engine, content: Content) => ComponentChild;
}

/** Hires a worker for a game, and waits for the menu that the game offers. */
export function WithMenu<Content>({ ask, children }: Props<Content>) {
  const [engine] = useEngine();
  const [request, setRequest] = useState(() => ask(engine));
  const [ending, setEnding] = useState<Ending<Content>>();
  useEffect(() => void request.then(setEnding), [request]);

  if (ending?.kind === "done") return children(engine, ending.result);
  return (
    <div class="status">
      <p role="status">{ending?.kind === "failed" ? ending.reason : "Loading…"}</p>
      {ending && <button onClick={() => setRequest(ask(engine))}>Run again</button>}
    </div>
  );
}
