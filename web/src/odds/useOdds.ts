// Keeps the results in step with the program.

import { useEffect, useMemo, useState } from "preact/hooks";

import type { Layout, OddsScene } from "../../wasm/oddsmith_web";
import type { Ending, Engine } from "../engine/Engine";
import type { Run } from "../engine/operations";
import type { Program } from "../programs/program";
import { layoutOf, questionOf } from "./question";

/** A pause in typing this long, in milliseconds, runs the program. */
const PAUSE = 200;
/** How many cells of tables are shown at first, and at most. */
const FIRST_CELLS = 1500;
const MOST_CELLS = 24_000;

export interface Asked {
  run: Run;
  layout: Layout;
  cells: number;
}

export interface Shown extends Asked {
  scene: OddsScene;
}

/** The pictures are drawn for this `width`. While the user `isTyping`, a change waits for a pause. */
export function useOdds(engine: Engine, program: Program, width: number, isTyping: boolean) {
  const [question, layout] = [useStable(questionOf(program)), useStable(layoutOf(program))];
  const [asked, setAsked] = useState<Asked>({
    run: { question, number: 0 },
    layout,
    cells: FIRST_CELLS,
  });
  const [latest, setLatest] = useState<{
    asked: Asked;
    width: number;
    ending: Ending<OddsScene>;
  }>();
  const [shown, setShown] = useState<Shown>();
  const isAsked = question === asked.run.question && layout === asked.layout;

  useEffect(() => {
    if (isAsked) return;
    let isWanted = true;
    async function ask() {
      // Only a new question abandons the work. A new view waits for it, and then comes at once.
      const isNew = question !== asked.run.question;
      if (isNew) await engine.abandon();
      const run = isNew ? { question, number: asked.run.number + 1 } : asked.run;
      if (isWanted) setAsked({ run, layout, cells: isNew ? FIRST_CELLS : asked.cells });
    }
    const timer = setTimeout(() => void ask(), isTyping ? PAUSE : 0);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [engine, question, layout, asked, isAsked, isTyping]);

  useEffect(() => {
    if (width === 0) return;
    let isAwaited = true;
    void engine.request("showOdds", asked.run, asked.layout, width, asked.cells).then((ending) => {
      if (!isAwaited || ending.kind === "abandoned") return;
      setLatest({ asked, width, ending });
      if (ending.kind !== "done") return;
      const scene = ending.result;
      // A slip in mid-typing leaves the last odds in place, so that the page doesn't jump about.
      if (scene.finished > 0 || scene.verdict.ending === "finished") setShown({ ...asked, scene });
    });
    return () => void (isAwaited = false);
  }, [engine, asked, width]);

  const { run, cells } = asked;
  return {
    /** How the last request ended. */
    latest,
    /** The last odds that there were. */
    shown,
    /** Whether the program or the page has moved on since `latest`. */
    isBehind: !isAsked || latest?.asked !== asked || latest.width !== width,
    runAgain: () => setAsked({ ...asked, run: { ...run, number: run.number + 1 } }),
    showMore: cells < MOST_CELLS ? () => setAsked({ ...asked, cells: 2 * cells }) : undefined,
  };
}

/** The same object for as long as it holds the same. */
function useStable<Value>(value: Value): Value {
  const json = JSON.stringify(value);
  return useMemo(() => JSON.parse(json) as Value, [json]);
}
