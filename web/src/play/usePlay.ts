// A written game in progress. It is its setup and its answers, from which the engine makes each scene.

import { useEffect, useMemo, useRef, useState } from "preact/hooks";

import type { Grid, PlayScene, Step } from "../../wasm/oddsmith_web";
import { attempt } from "../attempt";
import type { Ending } from "../engine/Engine";
import type { Sitting } from "../engine/operations";
import { useEngine } from "../engine/useEngine";
import { PAUSE, setupOf, useStable } from "../odds/question";
import type { Program } from "../programs/program";

/** A game belongs to one tab of the browser, and so to its sessionStorage. */
const KEY = "oddsmith.game.v1.play";

export type Play = ReturnType<typeof usePlay>;

/** Nothing is asked outside the Play view. While the user `isTyping`, a change waits for a pause. */
export function usePlay(program: Program, isTyping: boolean) {
  const [engine, activity] = useEngine();
  const [setup, isOn] = [useStable(setupOf(program)), program.view === "play"];
  const [record, setRecord] = useState(() =>
    attempt(() => JSON.parse(sessionStorage.getItem(KEY) ?? "") as Sitting),
  );
  // Other rules make another game. The record stays, for an edit that is undone.
  const sitting = useMemo(() => {
    const isSame = record && JSON.stringify(record.setup) === JSON.stringify(setup);
    return { setup, answers: isSame ? record.answers : [] };
  }, [setup, record]);
  const [latest, setLatest] = useState<{ sitting: Sitting; ending: Ending<PlayScene> }>();
  const [scene, setScene] = useState<PlayScene>();
  const [aside, setAside] = useState<{ sitting: Sitting; hint?: Grid; refusal?: string }>();
  const beganRef = useRef(setup);
  const pauseRef = useRef(0);
  useEffect(() => void (pauseRef.current = isTyping ? PAUSE : 0), [isTyping]);

  useEffect(() => {
    if (!isOn) return;
    let isWanted = true;
    const isNew = beganRef.current !== sitting.setup;
    async function show(step: Step) {
      const ending = await engine.request("showGame", sitting, step);
      if (!isWanted || ending.kind === "abandoned") return;
      setLatest({ sitting, ending });
      if (ending.kind !== "done") return;
      setScene(ending.result);
      if (ending.result.next) await show(ending.result.next);
    }
    async function begin() {
      if (isNew) await engine.abandon();
      beganRef.current = sitting.setup;
      if (isWanted) await show("look");
    }
    const timer = setTimeout(() => void begin(), isNew ? pauseRef.current : 0);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [engine, sitting, isOn]);

  const isCurrent = latest?.sitting === sitting;
  const { answers } = sitting;

  function play(answers: number[]) {
    attempt(() => sessionStorage.setItem(KEY, JSON.stringify({ setup, answers })));
    setRecord({ setup, answers });
  }

  function refuse(ending: Ending<unknown>) {
    setAside({ sitting, refusal: ending.kind === "failed" ? ending.reason : undefined });
  }

  const moves = {
    take: (option: number) => isCurrent && play([...answers, option]),
    undo: () => answers.length > 0 && play(answers.slice(0, -1)),
    quit: () => play([]),
    async hint() {
      const ending = await engine.request("rankOptions", sitting);
      if (ending.kind === "done") setAside({ sitting, hint: ending.result });
      else refuse(ending);
    },
    /** Does what a `line` would in a terminal, and says if it was understood. */
    async type(line: string) {
      const ending = await engine.request("readAnswer", sitting, line);
      if (ending.kind !== "done") refuse(ending);
      else if (ending.result.kind === "take") moves.take(ending.result.option);
      else await moves[ending.result.kind]();
      return ending.kind === "done";
    },
  };

  return {
    ...moves,
    activity,
    /** How the last request ended, and the last scene that there was. */
    latest,
    scene,
    isBehind: !isCurrent || (latest.ending.kind === "done" && Boolean(latest.ending.result.next)),
    canUndo: answers.length > 0,
    aside: aside?.sitting === sitting ? aside : undefined,
    stop: () => engine.stop(),
    runAgain: () => play(answers),
  };
}
