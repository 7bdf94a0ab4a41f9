import { counted } from "../counts";
import { Seat } from "../play/Seat";
import { isRandom, type Settings as Values, VIEWS } from "../programs/program";
import { randomSeed } from "../seed";
import { Checkbox } from "../widgets/Checkbox";
import { Choice } from "../widgets/Choice";

const METHODS = { rounded: "Percent", exact: "Fractions", simulated: "Simulate" };
const ROLLS = [100, 1000, 10_000, 100_000, 1e6, 1e7, 1e8];
const PLAYOUTS = [0, 100, 1000, 10_000];
const TIMES = [1, 2, 3, 4, 5, 6, 10, 20];

interface Props {
  settings: Values;
  /** Whether a search could make the program's choices. */
  isSearchable: boolean;
  /** Those of the game that is played. */
  seats: string[];
  onChange: (part: Partial<Values>) => void;
}

export function Settings({ settings, isSearchable, seats, onChange }: Props) {
  const { view, transpose, method, rolls, compare, times, seed, search } = settings;
  const hasOdds = view !== "roll" && view !== "play";
  return (
    <div class="toolbar">
      <Choice legend="View" options={VIEWS} value={view} onChange={(view) => onChange({ view })} />
      {hasOdds && (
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
            {view === "play" ? "New game" : "Roll again"}
          </button>
          {view === "play" && <Seat settings={settings} seats={seats} onChange={onChange} />}
          {view === "roll" && (
            <Count
              label="Times"
              usual={TIMES}
              value={times}
              onChange={(times) => onChange({ times })}
            />
          )}
          {hasOdds && (
            <Count
              label="Rolls"
              usual={ROLLS}
              value={rolls}
              onChange={(rolls) => onChange({ rolls })}
            />
          )}
          {view !== "roll" && (isSearchable || search > 0) && (
            <Count
              label="Search"
              usual={PLAYOUTS}
              value={search}
              words={(count) => (count ? `Search of ${counted(count, "playout")}` : "Best play")}
              onChange={(search) => onChange({ search })}
            />
          )}
          {hasOdds && (
            <Checkbox
              label="Beside the exact odds"
              checked={compare}
              onChange={(compare) => onChange({ compare })}
            />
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
  words?: (count: number) => string;
  onChange: (value: number) => void;
}

function Count({ label, usual, value, words, onChange }: CountProps) {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => onChange(Number(event.currentTarget.value))}
    >
      {[...new Set([...usual, value])].map((count) => (
        <option key={count} value={count}>
          {words?.(count) ?? counted(count, "roll")}
        </option>
      ))}
    </select>
  );
}
