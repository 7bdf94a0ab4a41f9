// Keeps the results in step with the program.

import { useEffect, useState } from "preact/hooks";

import type { Layout, OddsScene } from "../../wasm/oddsmith_web";
import type { Ending, Engine } from "../engine/Engine";
import type { Run } from "../engine/operations";
import type { Program } from "../programs/program";
import { layoutOf, PAUSE, questionOf, useStable } from "./question";

/** At most how many times the usual room the tables get. */
const MOST_ROOM = 16;

export interface Asked {
  run: Run;
  layout: Layout;
  room: number;
}

export interface Shown extends Asked {
  scene: OddsScene;
}

/** The pictures are drawn for this `width`, and without one nothing is asked. While the user `isTyping`, a change waits for a pause. */
export function useOdds(engine: Engine, program: Program, width: number, isTyping: boolean) {
  const [question, layout] = [useStable(questionOf(program)), useStable(layoutOf(program))];
  const [asked, setAsked] = useState<Asked>({
    run: { question, number: 0 },
    layout,
    room: 1,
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
      if (isWanted) setAsked({ run, layout, room: isNew ? 1 : asked.room });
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
    void engine.request("showOdds", asked.run, asked.layout, width, asked.room).then((ending) => {
      if (!isAwaited || ending.kind === "abandoned") return;
      setLatest({ asked, width, ending });
      if (ending.kind !== "done") return;
      const scene = ending.result;
      // A slip in mid-typing leaves the last odds in place, so that the page doesn't jump about.
      if (scene.finished > 0 || scene.verdict.ending === "finished") setShown({ ...asked, scene });
    });
    return () => void (isAwaited = false);
  }, [engine, asked, width]);

  const { run, room } = asked;
  return {
    /** How the last request ended. */
    latest,
    /** The last odds that there were. */
    shown,
    /** Whether the program or the page has moved on since `latest`. */
    isBehind: !isAsked || latest?.asked !== asked || latest.width !== width,
    runAgain: () => setAsked({ ...asked, run: { ...run, number: run.number + 1 } }),
    showMore: room < MOST_ROOM ? () => setAsked({ ...asked, room: 2 * room }) : undefined,
  };
}
