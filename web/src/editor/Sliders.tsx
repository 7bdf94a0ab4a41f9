import { useMemo, useState } from "preact/hooks";

import type { Slider } from "../../wasm/oddsmith_web";
import { grouped } from "../counts";
import type { Program } from "../programs/program";
import { sliders as slidersOf } from "./language";
import { parameterName, parameters, valuesOf, withValues } from "./parameters";

interface Props {
  program: Program;
  onChange: (part: Partial<Program>) => void;
  onType: (part: Partial<Program>) => void;
}

/** A slider for each number at the top of the program, and a reminder of whatever else is set. */
export function Sliders({ program: { text, set, view }, onChange, onType }: Props) {
  const current = useMemo(() => slidersOf(text), [text]);
  // They stay through a slip in mid-typing, so that the page doesn't jump about.
  const [sliders, setSliders] = useState(current ?? []);
  if (current && current !== sliders) setSliders(current);

  function slide({ place }: Slider, value: number) {
    onChange({ text: `${text.slice(0, place.from)}${value}${text.slice(place.to)}` });
  }

  function sweep({ name, sweep }: Slider, isOn: boolean) {
    const swept = withValues(set, name, isOn ? sweep : undefined);
    onChange({ set: swept, view: isOn ? "mean" : !swept && view === "mean" ? "normal" : view });
  }

  const names = sliders.map(({ name }) => name);
  const others = parameters(set).filter((parameter) => !names.includes(parameterName(parameter)));
  return (
    <>
      {sliders.length > 0 && (
        <div class="sliders">
          {sliders.map((slider) => (
            <Row
              key={slider.name}
              slider={slider}
              isStale={!current}
              values={valuesOf(set, slider.name)}
              onSlide={(value) => slide(slider, value)}
              onSweep={(isOn) => sweep(slider, isOn)}
              onValues={(values) => onType({ set: withValues(set, slider.name, values) })}
            />
          ))}
        </div>
      )}
      {others.length > 0 && (
        <p class="note caption">
          Set in Options: <code>{others.join("; ")}</code>
        </p>
      )}
    </>
  );
}

interface RowProps {
  slider: Slider;
  isStale: boolean;
  /** What it is swept over, if it is. */
  values: string | undefined;
  onSlide: (value: number) => void;
  onSweep: (isOn: boolean) => void;
  onValues: (values: string) => void;
}

function Row({ slider, isStale, values, onSlide, onSweep, onValues }: RowProps) {
  const { name, value } = slider;
  // The ends follow a number that is typed, but must not run away from one that is dragged.
  const [dragged, setDragged] = useState<Pick<Slider, "value" | "ends">>();
  const { ends } = dragged?.value === value ? dragged : slider;
  const isSwept = values !== undefined;
  return (
    <div>
      <code>{name}</code>
      {isSwept ? (
        <input
          type="text"
          aria-label={`Values of ${name}`}
          value={values}
          onInput={(event) => onValues(event.currentTarget.value)}
        />
      ) : (
        <>
          <input
            type="range"
            aria-label={name}
            disabled={isStale}
            min={ends[0]}
            max={ends[1]}
            value={value}
            onInput={({ currentTarget: { valueAsNumber } }) => {
              setDragged({ value: valueAsNumber, ends });
              onSlide(valueAsNumber);
            }}
          />
          <b aria-hidden="true">{grouped(value)}</b>
        </>
      )}
      <button aria-label={`Sweep ${name}`} aria-pressed={isSwept} onClick={() => onSweep(!isSwept)}>
        Sweep
      </button>
    </div>
  );
}
