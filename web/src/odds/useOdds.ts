// Keeps the results in step with the sheet.

import { useEffect, useMemo, useState } from "preact/hooks";

import type { Layout, OddsScene, Question } from "../../wasm/oddsmith_web";
import type { Ending, Engine } from "../engine/Engine";
import type { Sheet } from "./sheet";

/** A pause in typing this long, in milliseconds, runs the program. */
const PAUSE = 200;
/** How many cells of tables are shown at first, and at most. */
const FIRST_CELLS = 1500;
const MOST_CELLS = 24_000;

export interface Asked {
  question: Question;
  layout: Layout;
}

export interface Shown extends Asked {
  scene: OddsScene;
}

export function useOdds(engine: Engine, { program: typed, method, view, transpose }: Sheet) {
  const program = useSettled(typed);
  const question = useMemo(() => ({ program, method }), [program, method]);
  const layout = useMemo(() => ({ view, transpose }), [view, transpose]);
  const [extent, setExtent] = useState({ question, cells: FIRST_CELLS });
  const cells = extent.question === question ? extent.cells : FIRST_CELLS;

  const [latest, setLatest] = useState<Asked & { ending: Ending<OddsScene> }>();
  const [shown, setShown] = useState<Shown>();

  // Only a new question abandons the work. A new view waits for it, and then comes at once.
  useEffect(() => () => engine.stop(), [engine, question]);

  useEffect(() => {
    let isAwaited = true;
    void engine.request("showOdds", question, layout, cells).then((ending) => {
      if (!isAwaited) return;
      setLatest({ question, layout, ending });
      // A slip in mid-typing leaves the last odds in place, so that the page doesn't jump about.
      if (ending.kind === "done" && (ending.result.outputs > 0 || !ending.result.failure)) {
        setShown({ question, layout, scene: ending.result });
      }
    });
    return () => void (isAwaited = false);
  }, [engine, question, layout, cells, extent]);

  return {
    /** How the last request ended. */
    latest,
    /** The last odds that there were. */
    shown,
    /** Whether the sheet has moved on since `latest`. */
    isBehind: latest?.question !== question || latest.layout !== layout || program !== typed,
    runAgain: () => setExtent({ question, cells }),
    showMore: cells < MOST_CELLS ? () => setExtent({ question, cells: 2 * cells }) : undefined,
  };
}

function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), PAUSE);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}
