// A game in progress. Its record is all that was played, from which the engine makes each scene.

import { useCallback, useEffect, useRef, useState } from "preact/hooks";

import { attempt } from "../attempt";
import type { Ending } from "../engine/Engine";

/** A game belongs to one tab of the browser, and so to its sessionStorage. */
const PREFIX = "oddsmith.game.v1.";

interface Position<Record, Scene> {
  record: Record;
  scene: Scene;
  /** Counts the games that were started. */
  round: number;
}

/** Picks up the game under this `name` after a reload, and shows it anew whenever `play` changes. */
export function useGame<Record, Scene>(
  name: string,
  play: (record: Record) => Promise<Ending<Scene>>,
) {
  const [resumed] = useState(() =>
    attempt(() => JSON.parse(sessionStorage.getItem(PREFIX + name) ?? "") as Record),
  );
  const [position, setPosition] = useState<Position<Record, Scene>>();
  const [refusal, setRefusal] = useState<string>();
  // Moves wait in line, as each is made from where the last one led.
  const line = useRef(Promise.resolve<typeof position>(undefined));

  /** Plays the record that `next` gives, if any, and says why that was refused, if it was. */
  const enqueue = useCallback(
    (next: (last?: Position<Record, Scene>) => Record | undefined, rounds = 0) =>
      new Promise<string | undefined>((resolve) => {
        line.current = line.current.then(async (last) => {
          const record = next(last);
          const ending = record && (await play(record));
          resolve(ending?.kind === "failed" ? ending.reason : undefined);
          if (!record || ending?.kind !== "done") return last;
          attempt(() => sessionStorage.setItem(PREFIX + name, JSON.stringify(record)));
          const reached = { record, scene: ending.result, round: (last?.round ?? 0) + rounds };
          setPosition(reached);
          setRefusal(undefined);
          return reached;
        });
      }),
    [name, play],
  );

  /** Makes a move, and says whether it was played. */
  const move = useCallback(
    async (next: (record: Record, scene: Scene) => Record) => {
      const reason = await enqueue((last) => last && next(last.record, last.scene));
      if (reason) setRefusal(reason);
      return !reason;
    },
    [enqueue],
  );

  useEffect(() => void enqueue((last) => last?.record ?? resumed), [enqueue, resumed]);

  return { resumed, position, refusal, move, start: (record: Record) => enqueue(() => record, 1) };
}
