import { counted } from "../counts";
import { isRandom, type Settings as Values, VIEWS } from "../programs/program";
import { randomSeed } from "../seed";
import { Checkbox } from "../widgets/Checkbox";
import { Choice } from "../widgets/Choice";

const METHODS = { rounded: "Percent", exact: "Fractions", simulated: "Simulate" };
const ROLLS = [1000, 10_000, 100_000, 1e6, 1e7, 1e8];
const TIMES = [1, 2, 3, 4, 5, 6, 10, 20];

interface Props {
  settings: Values;
  onChange: (part: Partial<Values>) => void;
}

export function Settings({ settings, onChange }: Props) {
  const { view, transpose, method, rolls, compare, times, seed } = settings;
  return (
    <div class="toolbar">
      <Choice legend="View" options={VIEWS} value={view} onChange={(view) => onChange({ view })} />
      {view !== "roll" && (
        <>
          <Checkbox
            label="Transpose"
            checked={transpose}
            disabled={view === "summary"}
            onChange={(transpose) => onChange({ transpose })}
          />
          <Choice
            legend="Method"
            options={METHODS}
            value={method}
            onChange={(method) => onChange({ method })}
          />
        </>
      )}
      {isRandom(settings) && (
        <div class="randomness">
          <button data-repeats onClick={() => onChange({ seed: randomSeed() })}>
            Roll again
          </button>
          {view === "roll" ? (
            <Count
              label="Times"
              usual={TIMES}
              value={times}
              onChange={(times) => onChange({ times })}
            />
          ) : (
            <>
              <Count
                label="Rolls"
                usual={ROLLS}
                value={rolls}
                onChange={(rolls) => onChange({ rolls })}
              />
              <Checkbox
                label="Beside the exact odds"
                checked={compare}
                onChange={(compare) => onChange({ compare })}
              />
            </>
          )}
          <span class="note">Seed {seed}</span>
        </div>
      )}
    </div>
  );
}

interface CountProps {
  label: string;
  usual: number[];
  value: number;
  onChange: (value: number) => void;
}

function Count({ label, usual, value, onChange }: CountProps) {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => onChange(Number(event.currentTarget.value))}
    >
      {[...new Set([...usual, value])].map((count) => (
        <option key={count} value={count}>
          {counted(count, "roll")}
        </option>
      ))}
    </select>
  );
}
