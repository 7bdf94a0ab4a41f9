import { useMemo, useState } from "preact/hooks";

import type { Slider } from "../../wasm/oddsmith_web";
import { grouped } from "../counts";
import type { Program } from "../programs/program";
import { sliders as slidersOf } from "./language";
import { namesIn, valuesOf, withValues } from "./parameters";

/** Options has whatever else is set. */
const MOST_ROWS = 50;

interface Props {
  program: Program;
  onChange: (part: Partial<Program>) => void;
  onType: (part: Partial<Program>) => void;
}

/** A row for each number at the top of the program, and for whatever else is set or swept. */
export function Sliders({ program: { text, set, view }, onChange, onType }: Props) {
  const current = useMemo(() => slidersOf(text), [text]);
  // They stay through a slip in mid-typing, so that the page doesn't jump about.
  const [sliders, setSliders] = useState(current ?? []);
  if (current && current !== sliders) setSliders(current);
  const [ended, setEnded] = useState<Partial<Record<string, string>>>({});

  function slide(slider: Slider, value: number) {
    const { from, to } = slider.place;
    onChange({ text: `${text.slice(0, from)}${written(slider, value)}${text.slice(to)}` });
  }

  function startSweep({ name, sweep }: Slider) {
    onChange({
      set: withValues(set, name, ended[name]?.trim() ? ended[name] : sweep),
      view: "mean",
    });
  }

  function endSweep(name: string) {
    const others = withValues(set, name);
    setEnded({ ...ended, [name]: valuesOf(set, name) });
    onChange({ set: others, view: !others && view === "mean" ? "normal" : view });
  }

  const names = [...new Set([...sliders.map(({ name }) => name), ...namesIn(set)])].slice(
    0,
    MOST_ROWS,
  );
  if (names.length === 0) return null;
  return (
    <div class="sliders">
      {names.map((name) => {
        const [slider, values] = [sliders.find((it) => it.name === name), valuesOf(set, name)];
        const unswept = values === undefined ? slider : undefined;
        return (
          <div key={name}>
            <code>{name}</code>
            {unswept ? (
              <Track slider={unswept} isStale={!current} onSlide={(to) => slide(unswept, to)} />
            ) : (
              <input
                type="text"
                aria-label={`Values of ${name}`}
                value={values}
                onInput={(event) =>
                  onType({ set: withValues(set, name, event.currentTarget.value) })
                }
              />
            )}
            <button
              aria-label={unswept ? `Sweep ${name}` : `End sweep of ${name}`}
              onClick={() => (unswept ? startSweep(unswept) : endSweep(name))}
            >
              {unswept ? "Sweep" : "End sweep"}
            </button>
          </div>
        );
      })}
    </div>
  );
}

function written({ places, unit }: Slider, value: number): string {
  return `${(value / 10 ** places).toFixed(places)}${unit}`;
}

interface TrackProps {
  slider: Slider;
  isStale: boolean;
  onSlide: (value: number) => void;
}

function Track({ slider, isStale, onSlide }: TrackProps) {
  const { name, value, places, unit } = slider;
  const shown = places > 0 || unit ? written(slider, value) : grouped(value);
  // The ends follow a number that is typed, but must not run away from one that is dragged.
  const [dragged, setDragged] = useState<Pick<Slider, "value" | "ends">>();
  const { ends } = dragged?.value === value ? dragged : slider;
  return (
    <>
      <input
        type="range"
        aria-label={name}
        aria-valuetext={shown}
        disabled={isStale}
        min={ends[0]}
        max={ends[1]}
        value={value}
        onInput={({ currentTarget: { valueAsNumber } }) => {
          setDragged({ value: valueAsNumber, ends });
          onSlide(valueAsNumber);
        }}
      />
      <b aria-hidden="true">{shown}</b>
    </>
  );
}
