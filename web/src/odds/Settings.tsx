import type { Method } from "../../wasm/oddsmith_web";
import { counted } from "../counts";
import { randomSeed } from "../seed";
import { Checkbox } from "../widgets/Checkbox";
import { Choice } from "../widgets/Choice";
import { type Sheet, VIEWS } from "./sheet";

const METHODS = { rounded: "Percent", exact: "Fractions", simulated: "Simulate" };
const USUAL_ROLLS = 100_000;
const ROLLS = [1000, 10_000, USUAL_ROLLS, 1e6, 1e7, 1e8];

export function simulation(rolls = USUAL_ROLLS): Method {
  return { kind: "simulated", rolls, seed: randomSeed() };
}

interface Props {
  sheet: Sheet;
  onChange: (part: Partial<Sheet>) => void;
}

export function Settings({ sheet: { view, transpose, method }, onChange }: Props) {
  return (
    <div class="toolbar">
      <Choice legend="View" options={VIEWS} value={view} onChange={(view) => onChange({ view })} />
      <Checkbox
        label="Transpose"
        checked={transpose}
        disabled={view === "summary"}
        onChange={(transpose) => onChange({ transpose })}
      />
      <Choice
        legend="Method"
        options={METHODS}
        value={method.kind}
        onChange={(kind) => onChange({ method: kind === "simulated" ? simulation() : { kind } })}
      />
      {method.kind === "simulated" && (
        <div class="simulation">
          <select
            aria-label="Rolls"
            value={method.rolls}
            onChange={({ currentTarget: { value } }) =>
              onChange({ method: { ...method, rolls: Number(value) } })
            }
          >
            {[...new Set([...ROLLS, method.rolls])].map((rolls) => (
              <option key={rolls} value={rolls}>
                {counted(rolls, "roll")}
              </option>
            ))}
          </select>
          <button onClick={() => onChange({ method: simulation(method.rolls) })}>Roll again</button>
          <span class="note">Seed {method.seed}</span>
        </div>
      )}
    </div>
  );
}
