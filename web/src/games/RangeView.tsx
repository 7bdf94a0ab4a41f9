// Two pictures of the shrinking range. Both repeat what the board says in words.

import type { NumbeRandScene, Picked } from "../../wasm/oddsmith_web";
import { grouped } from "../counts";

/** A rung for each level, as tall as the logarithm of its range and coloured by its answer. */
export function Ladder({ scene: { ranges, picks, level } }: { scene: NumbeRandScene }) {
  const height = (range: number) => Math.log(range + 2);
  const tallest = height(Math.max(...ranges));
  return (
    <div class="ladder" aria-hidden="true">
      {ranges.map((range, rung) => (
        <div key={rung} title={`Range ${grouped(range)}`} data-current={rung === level}>
          <i
            data-answer={picks[rung]?.answer}
            style={{ height: `${(100 * height(range)) / tallest}%` }}
          />
          <span>{rung}</span>
        </div>
      ))}
    </div>
  );
}

/** The range around a pick among all the numbers, and enlarged to show where the number was. */
export function Zoom({ picked, highest }: { picked: Picked; highest: number }) {
  const { pick, range, stretches } = picked;
  const [first, last] = [Math.max(0, pick - range), Math.min(highest, pick + range)];
  const overall = (number: number) => (100 * number) / (highest + 1);
  const [left, right] = [overall(first), overall(last + 1)];
  const enlarged = (number: number) => (100 * (number - first)) / (last + 1 - first);
  return (
    <div class="zoom" aria-hidden="true">
      <p>
        <span>0</span>
        <span>{grouped(highest)}</span>
      </p>
      <svg viewBox="0 0 100 72" preserveAspectRatio="none">
        <rect class="ground" width="100" height="8" />
        <path class="beam" d={`M${left},8H${right}L100,44H0Z`} />
        <path class="window" d={`M${left},0H${right}V8H${left}Z`} />
        <rect class="ground" y="44" width="100" height="28" />
        {stretches.map(([from, to]) => (
          <path
            key={from}
            data-answer={picked.answer}
            d={`M${enlarged(from)},44H${enlarged(to + 1)}V72H${enlarged(from)}Z`}
          />
        ))}
        <path class="needle" d={`M${enlarged(pick + 0.5)},38V72`} />
      </svg>
      <p>
        <span>{grouped(first)}</span>
        <span>your pick: {grouped(pick)}</span>
        <span>{grouped(last)}</span>
      </p>
    </div>
  );
}
