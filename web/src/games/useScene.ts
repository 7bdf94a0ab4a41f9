import { useCallback, useState } from "preact/hooks";

import type { Ending } from "../engine/Engine";

/** A game's latest scene, and why the last move was refused, if it was. */
export function useScene<Scene>() {
  const [state, setState] = useState<{ scene?: Scene; refusal?: string; round: number }>({
    round: 0,
  });

  /** Shows the first scene of a new round. */
  const begin = useCallback((scene: Scene) => {
    setState(({ round }) => ({ scene, round: round + 1 }));
  }, []);

  /** Shows what comes of a move, and says whether it was played. */
  const play = useCallback(async (move: Promise<Ending<Scene>>) => {
    const ending = await move;
    if (ending.kind === "done") setState(({ round }) => ({ scene: ending.result, round }));
    if (ending.kind === "failed") setState((state) => ({ ...state, refusal: ending.reason }));
    return ending.kind === "done";
  }, []);

  return { ...state, begin, play };
}
